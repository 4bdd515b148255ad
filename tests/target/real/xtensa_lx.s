// Exits with (1 + ... + 8) + 2 * 2 + 2.
        .equ EXIT, 93

_start: movi a6, 0
        movi a3, 0
        movi a4, 8
        loop a4, summed
        addi a3, a3, 1
        add.n a6, a6, a3

// A jump to the end leaves the loop, but a branch that is not taken does not.
summed: movi a3, -1
        loopnez a4, left
        addi a6, a6, 2
        addi a3, a3, 1
        bnez a3, left

left:   movi a4, -5
        loopgtz a4, skipped
        addi a6, a6, 100

// A loop that ends with a store.
skipped: movi a4, 2
        addi a1, a1, -16
        s32i a6, a1, 4
        loop a4, done
        l32i a6, a1, 4
        addi a6, a6, 1
        s32i a6, a1, 4

done:   movi a2, EXIT
        syscall
