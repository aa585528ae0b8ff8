#!/usr/bin/perl
# Prints two verdicts: what the site would make of a run, and of its redacted row.
# The issue's rules come as words, each with its values:
#   expect STAGE PART TEST   a pass: STAGE matches the run, and TEST its PART, obs or output
#   symptom STAGE PART TEST  the same for the issue's symptom; there may be several
#   needs TEXT               what a pass must print, where a wrong answer would pass too
#   on-host VERDICT          what a pass on the host counts as: a verdict, or "symptom"
#   known HASHES             a failure that the catalog has seen; there may be several
#   compare BOOLEAN          whether the symptom must also be a known failure
#   seen BOOLEAN             whether a compile error must also be a known failure
#   broad KIND               any compile error is the symptom: of an "ice", or of an "error"
use strict;
use warnings;
use Files qw(read_file);
use Log;
use Signature;

my ( $work, @words ) = @ARGV;
my ( @expect, @symptoms, @known, %setting );
while ( defined( my $word = shift @words ) ) {
    if    ( $word eq 'expect' )  { push @expect,   [ splice @words, 0, 3 ] }
    elsif ( $word eq 'symptom' ) { push @symptoms, [ splice @words, 0, 3 ] }
    elsif ( $word eq 'known' )   { push @known, shift @words }
    else                         { $setting{$word} = shift @words }
}

# The site will judge the redacted text, and the catalog may know a failure only in that form.
my ( $raw, $redacted ) = map { read_file("$work/$_") } qw(raw obs);
my $verdict     = verdict($raw);
my $row_verdict = $redacted eq $raw ? $verdict : verdict($redacted);
my $is_unknown  = $verdict =~ /\A(?:another-way|unlike-before|mistake|no-crash)\z/;
$verdict = 'reproduced' if $is_unknown && $row_verdict eq 'reproduced';
print "$verdict $row_verdict";

sub verdict {
    my ($obs) = @_;
    my $log   = Log->new($obs);
    my $class = classify( $obs, $log );
    return $class eq 'symptom' ? compare_with_known( $obs, $log ) : $class;
}

# Gives a verdict, or "symptom".
sub classify {
    my ( $obs, $log ) = @_;
    if ( machine_failed( $obs, $log ) ) {
        return symptom_names_the_fault( $obs, $log ) ? 'symptom' : 'machine-failure';
    }
    if ( !matches( $obs, @expect ) ) {
        return matches( $obs, @symptoms ) ? 'symptom' : 'another-way';
    }
    my $was_cut     = ( -s "$work/log" ) > 4 * 1024 * 1024;
    my $ran_on_host = $obs =~ /ran_on_host=[ \t]*(?:T|[-+0]*[1-9])/;    # true, or not zero
    return 'too-long'          if $obs =~ /\ARUN/ && $was_cut;
    return 'unchecked'         if $setting{needs} && index( $obs, $setting{needs} ) < 0;
    return $setting{'on-host'} if $ran_on_host;
    return 'not-reproduced';
}

# The verdict of a run that has the symptom.
sub compare_with_known {
    my ( $obs, $log ) = @_;
    my $signature = Signature::of( $obs, $log );
    return 'reproduced' if grep { Signature::fits( $signature, $_ ) } @known;
    return @known ? 'another-way' : 'nothing-to-compare' if $setting{compare} eq 'true';

    return 'reproduced' if $obs !~ /\ACOMPILE_FAIL/;

    # Here the site would take any symptom for the issue, even a header that this machine lacks.
    return 'unlike-before' if $setting{seen} eq 'true';
    return 'reproduced'    if !$setting{broad};
    return 'mistake'       if is_a_mistake( $obs, $log );
    return 'no-crash'      if $setting{broad} eq 'ice' && !Signature::has_crashed( $obs, $log );
    return 'reproduced';
}

# Whether the cause is a missing file, an unknown flag or a missing main program.
sub is_a_mistake {
    my ( $obs, $log ) = @_;
    my $cause = $log->cause;
    my $text  = $cause ? join "\n", map { $log->line($_) } @{ $cause->{lines} } : $obs;
    my @mistakes = (
        'no such file|(?:file|\x27) (?:was )?not found',
        '(?:open|read) (?:source|module|included?) file',
        '(?:unknown|unrecognized|unsupported) (?:command.line )?(?:argument|option|switch)',
        'undefined (?:reference to|symbol:) \W*main_*\b',
    );
    return scalar grep { $text =~ /$_/i } @mistakes;
}

# Whether any of these [ STAGE, PART, TEST ] matches.
sub matches {
    my ( $obs, @patterns ) = @_;
    utf8::decode($obs);
    my %part = ( obs => $obs, output => $obs =~ s/\A.*\n//r );
    for my $pattern (@patterns) {
        my ( $stage, $part, $test ) = @{$pattern};
        utf8::decode($_) for $stage, $test;
        return 1 if $obs =~ $stage && $part{$part} =~ /(?:$test)/;
    }
    return 0;
}

# No program gets signal 9 or 15 from a defect of its own.
sub machine_failed {
    my ( $obs, $log ) = @_;
    return 1 if defined $log->machine_failure;
    return $obs =~ /\A\w+_FAIL.* signal=(?:9|15)\b/ && !$log->cause;
}

# Whether the machine's failure is the very issue. Then a symptom matches the run, but no longer
# once a commonplace error stands for each of the machine's lines, and an abort for a kill.
sub symptom_names_the_fault {
    my ( $obs,        $log )   = @_;
    my ( $stage_line, @lines ) = split /\n/, $obs;
    $lines[$_] = Log::decoy() for $log->machine_lines;
    $stage_line =~ s/ signal=(?:9|15)\b/ signal=6/;
    my $with_decoys = join "\n", $stage_line, @lines, q{};
    return scalar grep { matches( $obs, $_ ) && !matches( $with_decoys, $_ ) } @symptoms;
}
