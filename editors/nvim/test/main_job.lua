-- nvim --clean --headless -l main_job.lua POSTIL: the plugin and the real server, on the demo project.
local postil = vim.fs.abspath(arg[1])
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local scratch = vim.fn.tempname()
vim.env.POSTIL_HOME = scratch .. "/home"
assert(vim.system({ postil, "demo", scratch .. "/demo" }):wait().code == 0)

vim.opt.runtimepath:prepend(plugin)
vim.cmd.runtime("plugin/postil.lua")
require("postil").setup({ command = postil })

local passed = 0
local function expect(what, holds)
  assert(vim.wait(20000, holds, 20), "never saw " .. what)
  passed = passed + 1
end

local function diagnostics(kind)
  return vim.tbl_filter(function(found)
    return found.code == kind
  end, vim.diagnostic.get(0))
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function shows(words)
  return function()
    return text_of(0):find(words, 1, true) ~= nil
  end
end

local function choose(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

vim.cmd.edit(scratch .. "/outside.md")
assert(#vim.lsp.get_clients({ _uninitialized = true }) == 0, "the server started outside a project")

vim.cmd.edit(scratch .. "/demo/drafts/abstract.md")
local draft = vim.api.nvim_get_current_buf()
for _, kind in ipairs({ "concept", "label", "rule", "hint" }) do
  expect("a diagnostic of the kind " .. kind, function()
    return #diagnostics(kind) > 0
  end)
end

expect("a lens", function()
  local lenses = vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 1 and { bufnr = draft } or draft)
  return vim.inspect(lenses):find("objective", 1, true) ~= nil
end)

vim.fn.search("migraine")
vim.lsp.buf.hover()
expect("a hover", function()
  local window = vim.b.lsp_floating_preview
  return window and text_of(vim.api.nvim_win_get_buf(window)):find("MESH:D008881", 1, true) ~= nil
end)

choose("Open the evidence")
expect("a hint's evidence", shows("no claim of novelty"))

vim.cmd.buffer(draft)
vim.api.nvim_buf_set_lines(draft, -1, -1, false, { "", "😀 β **heart** failure may follow." })
vim.fn.search("failure")
choose("Replace with Heart Failure")
expect("a replacement", shows("😀 β Heart Failure may follow."))

vim.fn.search("may follow")
choose("Go to rule HedgingMay")
expect("a rule's source", function()
  return vim.api.nvim_get_current_line() == "Rule: HedgingMay"
end)

io.stdout:write(("neovim: %d passed, 0 failed\n"):format(passed))
