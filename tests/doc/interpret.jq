# Runs one line of semantics.jsonl on $lanes, a list of lanes for each storage.
# It knows enough for integer forms whose lanes all have one size.

def wrap($type):
    pow(2; $type[1:] | tonumber) as $size
    | (if $type[:1] == "s" then $size / 2 else 0 end) as $low
    | . - (((. + $low) / $size) | floor) * $size;

# Both take the state and give it back; an expression leaves .value in it.
def run($tree):
    def block($list): reduce $list[] as $statement (.; run($statement));
    if ($tree | type) == "number" then .value = $tree
    elif $tree[0] == "local" then .value = .locals[$tree[1]]
    elif $tree[0] == "read" then
        run($tree[1][2]) | .value = (.lanes[$tree[1][0]][.value] // 0 | wrap($tree[1][1]))
    elif $tree[0] == "wrap" then run($tree[2]) | .value |= wrap($tree[1])
    elif $tree[0] == "select" then run($tree[1]) | run($tree[3 - .value])
    elif $tree[0] == "block" then block($tree[1]) | run($tree[2])
    elif $tree[0] == "let" then run($tree[2]) | .locals[$tree[1]] = .value
    elif $tree[0] == "assign" then
        run($tree[2]) | .value as $value | run($tree[1][2])
        | .lanes[$tree[1][0]][.value] = ($value | wrap($tree[1][1]))
    elif $tree[0] == "copy" then .lanes[$tree[1][0]] = .lanes[$tree[2][0]]
    elif $tree[0] == "clear" then .lanes[$tree[1][0]] = []
    elif $tree[0] == "set_flag" then
        run($tree[2]) | .lanes[$tree[1][0]] = [[.value, .lanes[$tree[1][0]][0]] | max]
    elif $tree[0] == "if" then run($tree[1]) | block($tree[3 - .value])
    elif $tree[0] == "for" then
        reduce range($tree[2]; $tree[3] + 1) as $i (.; .locals[$tree[1]] = $i | block($tree[4]))
    else
        run($tree[1]) | .value as $a | run($tree[2]) | .value as $b
        | .value = ({
            add: ($a + $b), sub: ($a - $b), mul: ($a * $b),
            min: ([$a, $b] | min), max: ([$a, $b] | max),
            ne: (if $a != $b then 1 else 0 end), lt: (if $a < $b then 1 else 0 end)
        }[$tree[0]] // error("cannot run \($tree[0])"))
    end;

. as $form
| reduce .body[] as $statement ({$lanes, locals: []}; run($statement))
| [range($form.storages | length) as $i | select($form.storages[$i][0] == "operand")
    | .lanes[$i] | map(tostring) | join(",")]
| join(" ")
