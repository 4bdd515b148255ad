autocmd BufNewFile,BufRead *.isa setfiletype tinsel
