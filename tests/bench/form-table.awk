# Makes the table of forms from three files: the loops that forms.c printed,
# stock's log of `-d in_asm,op`, and the times from compare.awk. A name in the
# last is FORM, or FORM:CLASS for special inputs.

FNR == 1 { part++ }

part == 1 && $1 == "begin_form" {
    sub(/,/, "", $2)
    kind[$2] = $(NF - 1)
    copies[$2] = $NF
}

part == 2 && $1 == "IN:" { form = $2 ~ /^form_/ ? substr($2, 6) : "" }
part == 2 && $1 == "call" && $2 !~ /^lookup_tb_ptr/ { has_helper[form] = 1 }

part == 3 && FNR == 1 { print "form\tkind\tstock_uses\tstock_ns\tours_ns\tratio\tinputs" }
part == 3 {
    inputs = split($1, words, ":") == 2 ? words[2] : "ordinary"
    form = words[1]
    printf "%s\t%s\t%s\t%.3f\t%.3f\t%.3f\t%s\n", $1, kind[form],
        form in has_helper ? "helper" : "inline", $2 / copies[form], $3 / copies[form],
        $2 / $3, inputs
}
