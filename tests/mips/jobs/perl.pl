# Counts, matches and sorts words.
open my $text, '<', 'words.txt' or die;
my (%counts, $doubles, $sum);
while (<$text>) {
    $counts{$_}++ for split;
    $doubles++ while /(\w)\1/g;
    s/\b([aeiou])(\w+)/\U$1\E$2/g;
    $sum = ($sum * 31 + unpack '%16C*', $_) % 1000003;
    last if $. == 12000;
}
print "$_ $counts{$_}\n" for sort { $counts{$b} <=> $counts{$a} or $a cmp $b } keys %counts;
print "$doubles $sum\n";
