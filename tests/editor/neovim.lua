-- What a GM does in Neovim, through Neovim's own commands. tests/editor/neovim runs it.

local function await(what, test)
  assert(vim.wait(20000, test, 20), "gave up waiting for " .. what)
  io.stdout:write("ok: " .. what .. "\n")
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), "\n")
end

local function has(words, buffer)
  return text(buffer):find(words, 1, true) ~= nil
end

local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, "no " .. pattern)
end

local function is_clean()
  return #vim.diagnostic.get(0) == 0
end

-- The words that Ctrl-X Ctrl-O would list at the cursor.
local function offers()
  local asked = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", asked, 20000))
  return table.concat(vim.tbl_map(function(item) return item.label end, answer.result), ", ")
end

vim.ui.select = function(items, _, choose) choose(items[1], 1) end

local function session()
  vim.cmd("edit ships.rules")
  vim.cmd("%s/under {mass}/under {mas}/")
  await("a problem, after an emoji and a ™", function() return not is_clean() end)
  local problem = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col) == "mas", vim.inspect(problem))

  go([[{\zsmas}]])
  vim.lsp.buf.code_action()
  await("its quick fix", function() return has("under {mass}") and is_clean() end)

  vim.lsp.buf.definition()
  await("a definition", function() return vim.fn.getline("."):find("^mass: t") ~= nil end)

  go("^speed")
  vim.lsp.buf.hover()
  await("a hover that names a house rule", function()
    return #vim.tbl_filter(function(buffer) return has("fair-winds", buffer) end, vim.api.nvim_list_bufs()) > 0
  end)

  vim.lsp.buf.references()
  await("references in two files", function() return #vim.fn.getqflist() == 3 end)
  vim.cmd("cclose | buffer ships.rules")

  vim.lsp.buf.document_symbol()
  await("an outline", function() return #vim.fn.getqflist() + #vim.fn.getloclist(0) > 20 end)
  vim.cmd("cclose | lclose | buffer ships.rules")

  local tidy = text()
  vim.cmd("set fileformat=dos bomb | %s/| Café Barge | 40 */|Café Barge|40/");
  (vim.lsp.buf.format or vim.lsp.buf.formatting_sync)()
  await("formatting, with Windows line endings", function() return text() == tidy end)

  vim.cmd("hide edit skiff.toml")
  vim.cmd([[%s/"Skiff"/"Caf"/]])
  await("a problem in a vehicle", function() return not is_clean() end)
  go([["Caf\zs"]])
  await("its choices", function() return offers() == "Skiff, Café Barge, Man o' War" end)
end

local passed, failure = xpcall(session, debug.traceback)
io.stdout:write(passed and "Neovim: all passed\n" or failure .. "\n")
vim.cmd(passed and "qall!" or "cquit")
