tinsel_target_ss = ss.source_set()
tinsel_target_ss.add(tinsel_runtime, files(
  'counters.c',
  'cpu.c',
  'description.c',
  'disas.c',
  'flags.c',
  'floats.c',
  'gdbstub.c',
  'globals.c',
  'models.c',
  'peephole.c',
  'registers.c',
  'routine.c',
  'transients.c',
  'translate.c',
))
tinsel_target_ss.add(when: 'CONFIG_USER_ONLY', if_true: files('shared-code.c'))
foreach isa : fs.read('../../tinsel/isas').split()
  tinsel_target_ss.add(when: 'TARGET_TINSEL_ISA_' + isa,
                       if_true: get_variable('tinsel_' + isa))
endforeach

tinsel_system_ss = ss.source_set()
tinsel_system_ss.add(files('board.c', 'system.c'))

target_arch += {'tinsel': tinsel_target_ss}
target_system_arch += {'tinsel': tinsel_system_ss}
