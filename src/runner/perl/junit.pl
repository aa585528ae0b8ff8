#!/usr/bin/perl
# Writes a suite's results as JUnit XML.
use strict;
use warnings;
use Files qw(read_file write_file);

my ( $cases_file, $junit_file, $suite ) = @ARGV;
my %element = ( failed => 'failure', error => 'error', skipped => 'skipped' );
my %count   = map { $_ => 0 } 'tests', keys %element;
my @fields  = map { escaped($_) } read_file($cases_file) =~ /([^\0]*)\0/g;
my $cases   = q{};
$suite = escaped($suite);

while ( my ( $name, $seconds, $counts_as, $message, $transcript ) = splice @fields, 0, 5 ) {
    $count{$_}++ for 'tests', $counts_as;
    $cases .= qq(  <testcase classname="$suite" name="$name" time="$seconds">\n);
    $cases .= qq(    <$element{$counts_as} message="$message"/>\n) if $element{$counts_as};
    $cases .= "    <system-out>$transcript$message</system-out>\n  </testcase>\n";
}
write_file(
    $junit_file,
    qq(<?xml version="1.0" encoding="UTF-8"?>\n<testsuite name="$suite" tests="$count{tests}"),
    qq( failures="$count{failed}" errors="$count{error}" skipped="$count{skipped}">\n),
    "$cases</testsuite>\n"
);

# A text as XML, with "?" for what is not UTF-8 and for each character that XML forbids.
sub escaped {
    my ($text) = @_;
    utf8::decode($text) or $text =~ s/[\x80-\xff]/?/g;
    $text =~ s/[^\t\n\x20-\x{d7ff}\x{e000}-\x{fffd}\x{10000}-\x{10ffff}]/?/g;
    $text =~ s/([&<>"])/'&#' . ord($1) . ';'/ge;
    utf8::encode($text);
    return $text;
}
