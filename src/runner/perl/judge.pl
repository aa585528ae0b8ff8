#!/usr/bin/perl
# Prints what the site would make of a run. The issue's rules come as words, each with its values:
#   expect STAGE PART TEST   a pass: STAGE matches the run, and TEST its PART, obs or output
#   symptom STAGE PART TEST  the same for the issue's symptom; there may be several
#   needs TEXT               what a pass must print, where a wrong answer would pass too
#   on-host VERDICT          what a pass on the host counts as: a verdict, or "symptom"
#   known HASHES             a failure that the catalog has seen; there may be several
#   compare BOOLEAN          whether the symptom must also be a known failure
#   seen BOOLEAN             whether this very toolchain has shown one on this target
use strict;
use warnings;
use List::Util qw(first);
use Files      qw(read_file);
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

# The catalog may know a message with its private paths, or without.
my $raw   = read_file("$work/raw");
my @forms = ( $raw, grep { $_ ne $raw } read_file("$work/obs") );
my $log   = Log->new($raw);
print verdict();

sub verdict {
    if ( machine_failed() ) {
        return 'machine-failure' if !symptom_names_the_fault();
    }
    elsif ( matches( \@expect, @forms ) ) {
        return 'too-long' if $raw =~ /\ARUN/ && -s "$work/log" > 4 << 20;
        return 'unchecked' if $setting{needs} && index( $raw, $setting{needs} ) < 0;
        return 'not-reproduced' if $raw !~ /ran_on_host=[ \t]*(?:T|[-+0]*[1-9])/;
        return $setting{'on-host'} if $setting{'on-host'} ne 'symptom';
    }
    elsif ( !matches( \@symptoms, @forms ) ) {
        return 'another-way';
    }
    return 'reproduced' if is_known();
    return @known ? 'another-way' : 'nothing-to-compare' if $setting{compare} eq 'true';

    # Here the site would take any symptom for the issue, even a header that this machine lacks.
    return 'unlike-before' if $setting{seen} eq 'true' && $raw =~ /\ACOMPILE_FAIL/;
    return 'reproduced';
}

sub matches {
    my ( $patterns, @texts ) = @_;
    for my $obs (@texts) {
        utf8::decode($obs);
        my %part = ( obs => $obs, output => $obs =~ s/\A.*\n//r );
        for my $pattern ( @{$patterns} ) {
            my ( $stage, $part, $test ) = @{$pattern};
            utf8::decode($test);
            return 1 if $obs =~ $stage && $part{$part} =~ /(?:$test)/;
        }
    }
    return 0;
}

sub machine_failed {
    return 1 if defined $log->machine_failure;
    return $raw =~ /\A.* signal=9\b/ && !$log->cause;
}

# Such a symptom does not match once other errors stand in place of the machine's lines.
sub symptom_names_the_fault {
    my ( $stage_line, @lines ) = split /\n/, $raw;
    $lines[$_] = Log::decoy() for $log->machine_lines;
    my $without = join "\n", $stage_line =~ s/ signal=9\b/ signal=6/r, @lines, q{};
    return defined first { matches( [$_], $raw ) && !matches( [$_], $without ) } @symptoms;
}

sub is_known {
    for my $form (@forms) {
        my $signature = Signature::of($form);
        return 1 if first { Signature::fits( $signature, $_ ) } @known;
    }
    return 0;
}
