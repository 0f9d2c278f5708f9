if vim.g.loaded_postil then
  return
end
vim.g.loaded_postil = true

vim.filetype.add({ extension = { jape = "jape" } })

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("postil", {}),
  pattern = { "text", "markdown", "quarto", "rmd", "tex", "plaintex", "jape" },
  callback = function(event)
    local is_file = vim.bo[event.buf].buftype == ""
    if is_file and (event.match == "jape" or vim.fs.root(event.buf, "postil.toml")) then
      require("postil").start(event.buf)
    end
  end,
})

vim.api.nvim_create_user_command("PostilStart", function()
  require("postil").start(vim.api.nvim_get_current_buf())
end, { desc = "Start Postil on a buffer outside a project" })
