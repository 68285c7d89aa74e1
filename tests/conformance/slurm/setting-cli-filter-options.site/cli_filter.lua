-- Each function does what a variable says.
local function obey(variable, ...)
    return loadstring("local options, second, third = ... " .. (os.getenv(variable) or ""))(...) or slurm.SUCCESS
end

function slurm_cli_setup_defaults(...) return obey("SETUP", ...) end
function slurm_cli_pre_submit(...) return obey("BEFORE", ...) end
function slurm_cli_post_submit(...) return obey("AFTER", ...) end

function show(options, names)
    local said = {}
    for name in names:gmatch("%S+") do
        if options[name] then said[#said + 1] = name .. "=" .. options[name] end
    end
    slurm.log_info("%s", table.concat(said, " "))
    return slurm.ERROR
end
