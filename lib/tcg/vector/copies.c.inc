/*
 * Included by optimize.c. Of two copies of a vector, TCG keeps using both. To
 * use only the one that replaces loads saves a move and a register.
 */
static bool tinsel_prefers_copy(TCGTemp *candidate, TCGTemp *other)
{
    return candidate->type >= TCG_TYPE_V64 && candidate->kind == other->kind &&
           !QSIMPLEQ_EMPTY(&ts_info(candidate)->mem_copy) &&
           QSIMPLEQ_EMPTY(&ts_info(other)->mem_copy);
}
