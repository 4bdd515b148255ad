/* What uname() says, and the constants of system calls that vary by target. */
#define UNAME_MACHINE TINSEL_MACHINE_NAME
#define UNAME_MINIMUM_RELEASE "5.4.0"

#define TARGET_CLONE_BACKWARDS
#define TARGET_MCL_CURRENT 1
#define TARGET_MCL_FUTURE 2
#define TARGET_MCL_ONFAULT 4
