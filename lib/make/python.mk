# The wheel, which `pip wheel .` also makes. See lib/python/build_backend.py.
.PHONY: dist-wheel

DIST_PACKAGES += python3-pip python3-venv python3-pytest-xdist

dist: dist-wheel

dist-wheel: portable
	@python3 -B lib/python/build_backend.py $(BUILD) $(DIST)
