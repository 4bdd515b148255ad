/* /proc/cpuinfo, if the description has a `cpu_info`. */
#ifndef TINSEL_TARGET_PROC_H
#define TINSEL_TARGET_PROC_H

#ifdef TINSEL_HAS_CPU_INFO
#define HAVE_ARCH_PROC_CPUINFO

#define TAB_COLUMNS 8

static int open_cpuinfo(CPUArchState *env G_GNUC_UNUSED, int fd)
{
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);

    for (long cpu = 0; cpu < cpus; cpu++) {
        for (unsigned i = 0; i < description.cpu_info_count; i++) {
            const InfoLine *line = &description.cpu_info[i];

            /* Linux lines the colons up at the second tab stop. */
            dprintf(fd, "%s%s: ", line->name,
                    strlen(line->name) < TAB_COLUMNS ? "\t\t" : "\t");
            if (!line->parts) {
                dprintf(fd, "%ld", cpu);
            }
            for (const InfoText *part = line->parts; part && part->text;
                 part++) {
                if (!part->when || part->when(cpu_choice.modes)) {
                    dprintf(fd, "%s", part->text);
                }
            }
            dprintf(fd, "\n");
        }
        dprintf(fd, "\n");
    }
    return 0;
}

#endif
#endif
