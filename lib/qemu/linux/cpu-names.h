/* The headers of QEMU's ABIs name its CPUs in passing. See borrow.sh. */
#define CPUARMState CPUArchState
#define CPUMIPSState CPUArchState
#define CPUSH4State CPUArchState
#define CPUSPARCState CPUArchState
