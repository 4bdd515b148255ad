/* QEMU has defaults for the requests of prctl() that concern the CPU. */
