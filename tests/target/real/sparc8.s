// Exits, from inside a window, with fibonacci(6) + 34. Each wrong slot adds to it.
        .equ EXIT, 93

_start: call fibonacci
        add %g0, 6, %o0
        add %g0, 3, %l0
again:  subcc %l0, 1, %l0
        bne,a again
        add %o0, 15, %o0            // twice, and then annulled
        be,a taken
        add %o0, 3, %o0
        add %o0, 100, %o0
taken:  bne taken
        add %o0, 1, %o0             // not annulled
        ba,a done
        add %o0, 100, %o0
done:   bn,a done
        add %o0, 100, %o0
        st %o0, [%o6+-4]
        save %o6, -96, %o6
        ld [%i6+-4], %o0
        add %g0, EXIT, %g1
        ta 16

fibonacci:
        save %o6, -96, %o6
        subcc %i0, 2, %l1
        bl,a leave
        add %g0, 0, %o0
        call fibonacci
        sub %i0, 1, %o0
        add %o0, 0, %i0
        call fibonacci
        add %l1, 0, %o0
leave:  jmpl %i7+8, %g0
        restore %i0, %o0, %o0
