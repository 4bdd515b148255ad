# Takes the vector stores out of Hexagon assembly, keeping their increments.
s/vmemu?\((r[0-9]+)\+\+#(-?[0-9]+)\)(:nt)? = .*/\1 = add(\1,#(\2*128))/
s/(if \(.*\) )?vmemu?\(r[0-9]+\+#-?[0-9]+\)(:nt)? = .*/nop/
