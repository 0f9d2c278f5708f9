local M = {}

---@class postil.Options
---@field command? string The postil binary.

---@type string
local command = "postil"

---@param options? postil.Options
function M.setup(options)
  command = options and options.command or command
end

--- Neovim hides lenses and diagnostic text until they are asked for.
---@param client vim.lsp.Client
---@param buffer integer
local function show_margin(client, buffer)
  vim.diagnostic.config({ virtual_text = true }, vim.lsp.diagnostic.get_namespace(client.id))
  if vim.fn.has("nvim-0.12") == 1 then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    return
  end
  -- A server cannot ask Neovim 0.11 for fresh lenses, but they change when the diagnostics do.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("postil.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
    end,
  })
end

--- Pushed diagnostics bring late hints and reloaded rules in every version of Neovim; pulled ones do not.
---@param parameters lsp.InitializeParams
local function prefer_push(parameters)
  parameters.capabilities.textDocument.diagnostic = nil
end

---@param buffer integer
function M.start(buffer)
  if vim.fn.executable(command) == 0 then
    local advice = "Put it on your PATH, or name it with require('postil').setup({ command = ... })."
    vim.notify_once(("Postil: cannot run %s. %s"):format(command, advice), vim.log.levels.ERROR)
    return
  end
  -- One server finds each document's project by itself.
  vim.lsp.start(
    { name = "postil", cmd = { command, "lsp" }, before_init = prefer_push, on_attach = show_margin },
    { bufnr = buffer }
  )
end

return M
