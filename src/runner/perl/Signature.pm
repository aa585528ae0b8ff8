# What a failing run looks like, paths and line numbers aside: { shape, also, numbers }. A shape is
# such as "run:bus error". The catalog's failures come as hashes, which quote no output.
package Signature;
use strict;
use warnings;
use List::Util qw(first);

my $decimal = qr/(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?/a;
my $number  = qr/[-+]?(?:0x[[:xdigit:]]+|$decimal)/a;
my $source  = qr/c|cc|cpp|cxx|f|for|ftn|f77|f9[05]|f0[38]|f18/i;
my $place   = qr{/|<[a-z]+>|\.(?:h|hpp|$source)\b}a;
my $crash_words = join q{|}, '\binternal\b', 'segmentation fault', 'please submit', 'stack dump',
  'llvm error', 'error in backend', 'assertion.*failed', 'signal[ :=#]*[0-9]';

sub of {
    my ( $obs, $log ) = @_;
    my ($stage) = $obs =~ /\A(\w+)/;
    return { shape => "$stage:" } if $stage =~ /TIMEOUT/;
    my $cause = $log->cause;
    my @own   = $log->own_lines;
    if ( $stage eq 'COMPILE_FAIL' ) {
        return { shape => $cause ? "compile:$cause->{key}" : unknown_refusal( $obs, @own ) };
    }
    if ( $stage eq 'RUN_FAIL' ) {
        return of_signal( $cause->{key}, @own ) if $cause && $cause->{kind} eq 'signal';
        return { shape => "run:$cause->{key}" } if $cause;
        return { shape => 'crash:' . words( $own[0] ) } if $obs =~ /\A.* signal=[1-9A-Za-z]/;
    }
    return of_wrong_answer(@own);
}

# Only a shell or a launcher names the signal, so "also" is the shape that the run has without one.
# What was printed before an abort is likely its reason.
sub of_signal {
    my ( $signal, @own ) = @_;
    my $words = words( $own[0] );
    my $shape = $signal eq 'aborted' ? "run:aborted $words" : "run:$signal";
    return { shape => $shape, also => "crash:$words" };
}

# The shape is the last line with a "=", with a NUL in place of each of its numbers.
sub of_wrong_answer {
    my (@own) = @_;
    my $line  = first { /=/ } reverse @own;
    my $stop  = stop_message(@own);
    return { shape => 'wrong:' . words( $own[0] ) . $stop } if !defined $line;
    $line =~ tr/\0/?/;
    $line = join q{ }, $line =~ /\S+/ga;
    my $shape = $line =~ s/$number/\0/gr;
    return { shape => "wrong:$shape$stop", numbers => [ $line =~ /$number/g ] };
}

# What the message of an ERROR STOP adds to the shape of a wrong answer.
sub stop_message {
    my (@own) = @_;
    my ($message) = map { /\A *(?:Fortran )?ERROR STOP:?(?: code -?\d+\z)?(.*)/a } @own;
    my $words = words($message);
    return length $words ? "; stop: $words" : q{};
}

# The shape of a failed compile in which the tables know no cause.
sub unknown_refusal {
    my ( $obs, @own ) = @_;
    my $output = $obs =~ s/\A.*\n//r;
    my $class  = 'reject';
    $class = 'link' if $output =~ /undefined (?:symbol|reference)|ld:|nvlink/ai;
    $class = 'ice'  if $output =~ /$crash_words/ai;
    my $error = first { /error|fatal|internal|undefined|abort|-S-|-F-/ai } @own;
    return "$class:" . words( $error // $own[0] );
}

# Whether a compiler crashed, and did not just refuse the program.
sub has_crashed {
    my ( $obs, $log ) = @_;
    return 1 if $obs =~ /$crash_words/ai;
    return scalar $log->having(qw(frame vague closing signal));
}

# Whether a signature is a known failure, which is "SHAPE ALSO NUMBER...", each as a hash. A "-"
# stands for no ALSO, or for a number that differs from run to run.
sub fits {
    my ( $signature, $known ) = @_;
    my ( $shape, $also, @known_numbers ) = split q{ }, $known;
    return 1 if hash( $signature->{shape} ) eq $also;
    return 1 if defined $signature->{also} && hash( $signature->{also} ) eq $shape;
    return 0 if hash( $signature->{shape} ) ne $shape;
    my @numbers = map { hash($_) } @{ $signature->{numbers} // [] };
    for my $at ( 0 .. $#known_numbers ) {
        return 0 if $known_numbers[$at] ne q{-} && $known_numbers[$at] ne $numbers[$at];
    }
    return 1;
}

# A line's words, without paths, file names, placeholders and anything with a digit.
sub words {
    my ($line) = @_;
    my @tokens = grep { !/$place/ } ( $line // q{} ) =~ /\S+/ga;
    return lc join q{ }, grep { !/\d/ } map { /[[:alnum:]]+/ga } @tokens;
}

# FNV-1a, of 32 bits.
sub hash {
    my ($bytes) = @_;
    my $hash = 0x811c9dc5;
    $hash = ( $hash ^ $_ ) * 0x01000193 & 0xffffffff for unpack 'C*', $bytes;
    return sprintf '%08x', $hash;
}

1;
