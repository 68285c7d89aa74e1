"""pmix_rank.py [abort|leave]: prints its rank after a PMIx fence, unless it is rank 1 and fails so."""

import ctypes
import os
import sys

ABORT_CODE, EXIT_CODE = 7, 3


class Process(ctypes.Structure):
    _fields_ = [("name_space", ctypes.c_char * 256), ("rank", ctypes.c_uint32)]


pmix = ctypes.CDLL("libpmix.so.2", ctypes.RTLD_GLOBAL)
me = Process()
assert pmix.PMIx_Init(ctypes.byref(me), None, ctypes.c_size_t(0)) == 0
if me.rank == 1 and sys.argv[1:] == ["abort"]:
    pmix.PMIx_Abort(ABORT_CODE, b"ended", None, ctypes.c_size_t(0))
    os._exit(ABORT_CODE)
if me.rank == 1 and sys.argv[1:] == ["leave"]:
    os._exit(EXIT_CODE)
if pmix.PMIx_Fence(None, ctypes.c_size_t(0), None, ctypes.c_size_t(0)) != 0:
    sys.exit(1)
os.write(1, b"%d in %s\n" % (me.rank, me.name_space))
pmix.PMIx_Finalize(None, ctypes.c_size_t(0))
