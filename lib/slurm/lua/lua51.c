/* Lua 5.1 has one kind of number, and is lenient where 5.4 is not. A script written for it would otherwise
 * say "30.0 minutes", ask for "gpu:2.0", or not load. What only later releases have, such as `//`, stays. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "slurm/lua/sandbox.h"

#define OPERAND "operand of .."

void lua51_spell_number(lua_State *state, int index)
{
    char text[sizeof "-1.2345678901234e+308"];

    if (lua_type(state, index) != LUA_TNUMBER)
        return;
    index = lua_absindex(state, index);
    snprintf(text, sizeof text, "%.14g", lua_tonumber(state, index));
    lua_pushstring(state, text);
    lua_replace(state, index);
}

/* ---- The source ----
 *
 * Lua has no hook for how `..` writes a number. So `a .. b` is loaded as `a <<true<< b`, whose operator is
 * the next in precedence: the metamethod of booleans wraps a, and the wrapper's joins it with b. No __concat
 * is left to the interpreter, which in Debian's 5.4.4 uses freed memory if one makes the stack grow. */

static int wrap_operand(lua_State *state)
{
    lua_newuserdatauv(state, 0, 1);
    luaL_setmetatable(state, OPERAND);
    lua_pushvalue(state, 1);
    lua_setiuservalue(state, -2, 1);
    return 1;
}

static int join(lua_State *state)
{
    luaL_checkudata(state, 1, OPERAND);
    lua_settop(state, 2);
    lua_getiuservalue(state, 1, 1);
    lua_replace(state, 1);
    if (lua_isstring(state, 1) && lua_isstring(state, 2)) {
        lua51_spell_number(state, 1);
        lua51_spell_number(state, 2);
        lua_concat(state, 2);
        return 1;
    }
    if (luaL_getmetafield(state, 1, "__concat") == LUA_TNIL &&
        luaL_getmetafield(state, 2, "__concat") == LUA_TNIL)
        return luaL_error(state, "attempt to concatenate a %s value",
                          luaL_typename(state, lua_isstring(state, 1) ? 2 : 1));
    lua_insert(state, 1);
    lua_call(state, 2, 1);
    return 1;
}

/* Past "[==[...]==]", or NULL if none begins here. */
static const char *skip_long_bracket(const char *at, const char *end)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;

    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (at += level + 2; at < end; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    return end;
}

static bool is_escape(const char *at)
{
    if (*at == 'x')
        return isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    return *at == 'u' ? at[1] == '{' : strchr("abfnrtvz0123456789\\\"'\r\n", *at) != NULL;
}

/* An unknown escape, as in "\.", stands for its letter. */
static const char *copy_string(luaL_Buffer *source, const char *at, const char *end)
{
    char quote = *at;

    luaL_addchar(source, *at++);
    for (bool is_closed = false; at < end && !is_closed; at++) {
        is_closed = *at == quote;
        if (*at == '\\' && at + 1 < end && is_escape(++at))
            luaL_addchar(source, '\\');
        luaL_addchar(source, *at);
    }
    return at;
}

static const char *skip_token(const char *at, const char *end)
{
    const char *comment = text_after(at, "--"), *past = skip_long_bracket(text_or(comment, at), end);
    bool is_number = isdigit((unsigned char)*at);

    if (past || comment)
        return past ? past : at + strcspn(at, "\r\n");
    if (*at == '.')
        return at + (text_after(at, "...") ? 3 : text_after(at, "..") ? 2 : 1);
    for (past = at; isalnum((unsigned char)*past) || *past == '_' || (is_number && *past == '.');)
        past++;
    return past > at ? past : at + 1;
}

int lua51_load(lua_State *state, const char *text, size_t length, const char *name)
{
    luaL_Buffer source;

    luaL_buffinit(state, &source);
    for (const char *at = text, *end = text + length, *past; at < end; at = past) {
        if (*at == '"' || *at == '\'') {
            past = copy_string(&source, at, end);
            continue;
        }
        past = skip_token(at, end);
        if (past == at + 2 && text_after(at, ".."))
            luaL_addstring(&source, " <<true<< ");
        else
            luaL_addlstring(&source, at, (size_t)(past - at));
    }
    luaL_pushresult(&source);
    int status = luaL_loadbufferx(state, lua_tostring(state, -1), lua_rawlen(state, -1), name, "t");
    lua_remove(state, -2);
    return status;
}

/* ---- Functions that take numbers ---- */

static void cut_fraction(lua_State *state, int index)
{
    lua_Integer whole = LUA_MININTEGER; /* what the processor makes of one that is too large */

    if (!lua_isnumber(state, index) || lua_isinteger(state, index))
        return;
    lua_Number number = trunc(lua_tonumber(state, index));
    (void)lua_numbertointeger(number, &whole);
    lua_pushinteger(state, whole);
    lua_replace(state, index);
}

int lua51_format(lua_State *state)
{
    int index = 1;

    lua51_spell_number(state, 1);
    for (const char *at = luaL_checkstring(state, 1); (at = strchr(at, '%')) && *++at; at += *at != '\0') {
        if (*at == '%' || ++index > lua_gettop(state))
            continue;
        at += strspn(at, "-+ #0123456789.");
        if (*at == 's' || *at == 'q') {
            lua51_spell_number(state, index);
            luaL_checkstring(state, index);
        } else if (*at && strchr("cdiouxX", *at)) {
            cut_fraction(state, index);
        }
    }
    lua_getfield(state, LUA_REGISTRYINDEX, "string.format");
    lua_CFunction format = lua_tocfunction(state, -1);
    lua_pop(state, 1);
    return format(state);
}

/* A letter for each argument: t is text, i a whole number, and - anything. */
static const struct coercion {
    const char *table, *name, *arguments;
} coercions[] = {
    {"_G", "tostring", "t"},    {"string", "byte", "tii"},  {"string", "find", "tti"},
    {"string", "gmatch", "tt"}, {"string", "gsub", "ttti"}, {"string", "len", "t"},
    {"string", "lower", "t"},   {"string", "match", "tti"}, {"string", "rep", "ti"},
    {"string", "reverse", "t"}, {"string", "sub", "tii"},   {"string", "upper", "t"},
    {"math", "random", "ii"},   {"table", "remove", "-i"},
};

static int call_coerced(lua_State *state)
{
    const char *kinds = lua_tostring(state, lua_upvalueindex(2));

    for (int index = 1; kinds[index - 1] && index <= lua_gettop(state); index++)
        if (kinds[index - 1] == 't')
            lua51_spell_number(state, index);
        else if (kinds[index - 1] == 'i')
            cut_fraction(state, index);
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

static const char older_functions[] =
    "local concat, type, tostring, tonumber, pairs = table.concat, type, tostring, tonumber, pairs\n"
    "function table.concat(list, separator, first, last)\n"
    "  if type(list) ~= 'table' then return concat(list) end\n"
    "  local texts = {}\n"
    "  first, last = first or 1, last or #list\n"
    "  for i = first, last do\n"
    "    texts[i] = type(list[i]) == 'number' and tostring(list[i]) or list[i]\n"
    "    if texts[i] == nil then break end\n"
    "  end\n"
    "  return concat(texts, separator and tostring(separator), first, last)\n"
    "end\n"
    "function _G.tonumber(value, base)\n"
    "  if base and base ~= 10 then return tonumber(tostring(value), base) end\n"
    "  return tonumber(value)\n"
    "end\n"
    /* An empty match may follow another, so "[^,]*" also finds one after each word. */
    "local find, gsub, len, sub = string.find, string.gsub, string.len, string.sub\n"
    "function string.gmatch(text, pattern)\n"
    "  local at, size = 1, len(text)\n"
    "  pattern = gsub(pattern, '^^', '%%^')\n"
    "  local function found(first, last, ...)\n"
    "    if not first then at = size + 2 return end\n"
    "    at = (last < first and first or last) + 1\n"
    "    if ... then return ... end\n"
    "    return sub(text, first, last)\n"
    "  end\n"
    "  return function() return found(find(text, pattern, at)) end\n"
    "end\n"
    "function table.getn(list) return #list end\n"
    "function table.maxn(list)\n"
    "  local most = 0\n"
    "  for key in pairs(list) do if type(key) == 'number' and key > most then most = key end end\n"
    "  return most\n"
    "end\n"
    "local function each(walk) return function(list, visit)\n"
    "  for key, value in walk(list) do\n"
    "    local result = visit(key, value)\n"
    "    if result ~= nil then return result end\n"
    "  end\n"
    "end end\n"
    "table.foreach, table.foreachi = each(pairs), each(ipairs)\n"
    "function math.pow(base, power) return base ^ power end\n"
    "function math.log10(number) return math.log(number, 10) end\n"
    "unpack, string.gfind, math.mod = table.unpack, string.gmatch, math.fmod\n";

static void set_function(lua_State *state, const char *name, lua_CFunction function)
{
    lua_pushcfunction(state, function);
    lua_setfield(state, -2, name);
}

void lua51_open(lua_State *state)
{
    luaL_newmetatable(state, OPERAND);
    set_function(state, "__shl", join);
    lua_pushboolean(state, true);
    lua_newtable(state);
    set_function(state, "__shl", wrap_operand);
    lua_setmetatable(state, -2);

    lua_getglobal(state, "string");
    lua_getfield(state, -1, "format");
    lua_setfield(state, LUA_REGISTRYINDEX, "string.format");
    set_function(state, "format", lua51_format);
    for (size_t i = 0; i < COUNT_OF(coercions); i++, lua_settop(state, 0)) {
        lua_getglobal(state, coercions[i].table);
        lua_getfield(state, -1, coercions[i].name);
        lua_pushstring(state, coercions[i].arguments);
        lua_pushcclosure(state, call_coerced, 2);
        lua_setfield(state, -2, coercions[i].name);
    }
    luaL_loadbufferx(state, older_functions, sizeof older_functions - 1, "=Lua 5.1", "t");
    lua_call(state, 0, 0);
}
