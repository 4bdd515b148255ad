-- Calls, tables, strings and floating point.
local function tree(depth)
    return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end
local function size(node)
    return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end
print(size(tree(16)))

local words = {}
for word in io.open("words.txt"):read(300000):gmatch("%a+") do
    words[#words + 1] = word:reverse()
end
table.sort(words)
print(#words, words[1], words[#words // 2])

local inside = 0
for row = 0, 199 do
    for column = 0, 199 do
        local x, y, turns = 0.0, 0.0, 0
        while turns < 50 and x * x + y * y < 4 do
            x, y, turns = x * x - y * y + column / 80 - 2, 2 * x * y + row / 80 - 1.25, turns + 1
        end
        inside = inside + turns // 50
    end
end
print(inside)
