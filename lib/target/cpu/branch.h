#ifndef TINSEL_BRANCH_H
#define TINSEL_BRANCH_H

/* Branches on the comparison that made `value`, where that is still possible.
 */
void branch_if_zero(TCGv_i64 value, TCGLabel *label);

#endif
