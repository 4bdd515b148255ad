/* The `probe_call`: a program asks what its CPUs have. All are alike. */

/* The one flag: the program gives the values, and asks which CPUs have them. */
#define PROBE_WHICH_CPUS 1
#define UNKNOWN_KEY UINT64_MAX

typedef struct ProbePair {
    uint64_t key, value;
} ProbePair;

static const ProbeAnswer *find_answer(uint64_t key)
{
    for (unsigned i = 0; i < description.probe_answers_count; i++) {
        if (description.probe_answers[i].key == key) {
            return &description.probe_answers[i];
        }
    }
    return NULL;
}

static bool read_pair(abi_ulong address, ProbePair *pair)
{
    return !get_user_u64(pair->key, address) &&
           !get_user_u64(pair->value, address + offsetof(ProbePair, value));
}

static bool write_pair(abi_ulong address, ProbePair pair)
{
    return !put_user_u64(pair.key, address) &&
           !put_user_u64(pair.value, address + offsetof(ProbePair, value));
}

static bool agrees(const ProbeAnswer *answer, uint64_t wanted)
{
    return answer && (answer->value(cpu_choice.modes) &
                      (answer->is_set ? wanted : UINT64_MAX)) == wanted;
}

/* False for a bad address. `all_agree` is about the values that it read. */
static bool answer_pairs(abi_ulong address, abi_ulong count, bool gives_values,
                         bool *all_agree)
{
    *all_agree = true;
    for (; count; count--, address += sizeof(ProbePair)) {
        const ProbeAnswer *answer;
        ProbePair pair;

        if (!read_pair(address, &pair)) {
            return false;
        }
        answer = find_answer(pair.key);
        *all_agree &= agrees(answer, pair.value);
        pair = answer
                   ? (ProbePair){ answer->key, answer->value(cpu_choice.modes) }
                   : (ProbePair){ UNKNOWN_KEY, 0 };
        if ((gives_values || !answer) && !write_pair(address, pair)) {
            return false;
        }
    }
    return true;
}

/* Drops all CPUs but the first so many, and says whether any is left. */
static bool keep_first(abi_ulong *set, unsigned cpus)
{
    bool has_any = false;

    for (unsigned first = 0; first < cpus; first += TARGET_ABI_BITS, set++) {
        *set &= tswapal(MAKE_64BIT_MASK(0, MIN(cpus - first, TARGET_ABI_BITS)));
        has_any |= *set != 0;
    }
    return has_any;
}

static abi_long probe_cpus(abi_ulong pairs, abi_ulong pair_count,
                           abi_ulong set_bytes, abi_ulong set_address,
                           uint32_t flags)
{
    const unsigned cpus = sysconf(_SC_NPROCESSORS_ONLN);
    const size_t room = DIV_ROUND_UP(cpus, TARGET_ABI_BITS) * sizeof(abi_ulong);
    const size_t bytes = MIN(set_bytes, room);
    const bool asks_which = flags == PROBE_WHICH_CPUS;
    g_autofree abi_ulong *set = g_malloc0(room);
    bool all_agree;

    if (asks_which ? !set_bytes || !set_address : flags) {
        return -TARGET_EINVAL;
    }
    if (bytes && copy_from_user(set, set_address, bytes)) {
        return -TARGET_EFAULT;
    }
    /* No set means all CPUs, as does an empty one with PROBE_WHICH_CPUS. */
    if (asks_which ? !keep_first(set, 8 * room) : !set_bytes && !set_address) {
        memset(set, UINT8_MAX, room);
    }
    if (!keep_first(set, cpus) && !asks_which) {
        return -TARGET_EINVAL;
    }
    if (!answer_pairs(pairs, pair_count, !asks_which, &all_agree)) {
        return -TARGET_EFAULT;
    }
    if (!all_agree) {
        memset(set, 0, room);
    }
    return asks_which ? copy_to_user(set_address, set, bytes) : 0;
}
