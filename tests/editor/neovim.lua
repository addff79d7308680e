-- Edits a test in Neovim through its own client of `irscan lsp`. It prints "passed" and quits, or
-- raises an error. protocol_test.cpp runs it, with the set-up from docs/editors.md.

local function line(number)
  return vim.fn.getline(number)
end

local function await(what, holds)
  if not vim.wait(60000, holds, 5) then
    error(what .. ' in:\n' .. table.concat(vim.fn.getline(1, '$'), '\n') .. '\n'
      .. vim.inspect(vim.diagnostic.get(0)))
  end
end

-- The text under each diagnostic, as Neovim has worked it out from the UTF-16 columns.
local function await_marked(expected)
  await('expected marks on ' .. vim.inspect(expected), function()
    local marked = {}
    for _, found in ipairs(vim.diagnostic.get(0)) do
      table.insert(marked, line(found.lnum + 1):sub(found.col + 1, found.end_col))
    end
    return vim.deep_equal(marked, expected)
  end)
end

local function move_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(text, 1, true) - 1 })
end

vim.cmd('edit new.ll')
vim.fn.setline(1, {
  '; RUN: opt -S %s | FileCheck %s',
  '; CHECK: define',
  '; CHECK-NXT: add',
  'define i32 @f(i32 %x) {',
  '  %"😀é" = add i32 %x, %oops',
  '  ret i32 %"😀é"',
  '}',
})
await_marked({ 'CHECK-NXT', '%oops' })

move_to(5, 'oops')
vim.cmd('normal! cwx')
await_marked({ 'CHECK-NXT' })

move_to(3, 'add')
vim.ui.select = function(actions, _, choose)
  choose(actions[1], 1)
end
vim.lsp.buf.code_action()
await('expected a fix', function()
  return line(3) == '; CHECK-NEXT: add'
end)
await_marked({})

move_to(5, '%x')
vim.lsp.buf.rename('größe')
await('expected a new name', function()
  return line(5) == '  %"😀é" = add i32 %"größe", %"größe"'
end)
assert(line(4) == 'define i32 @f(i32 %"größe") {', line(4))

move_to(6, '%')
vim.lsp.buf.definition()
await('expected a jump', function()
  return vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 5, 2 })
end)

local document = { uri = vim.uri_from_bufnr(0) }
local function result_of(method, params)
  return select(2, next(vim.lsp.buf_request_sync(0, method, params, 60000))).result
end
local hover = result_of('textDocument/hover',
  { textDocument = document, position = { line = 5, character = 10 } })
assert(hover.contents.value:find('add i32', 1, true), vim.inspect(hover))
local outline = result_of('textDocument/documentSymbol', { textDocument = document })
assert(outline[1].name == '@f', vim.inspect(outline))

io.stdout:write('passed\n')
vim.cmd('qall!')
