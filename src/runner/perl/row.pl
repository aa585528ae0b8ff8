#!/usr/bin/perl
# Appends a row of JSON to a file, in one write, so that several runs can share the file.
use strict;
use warnings;
use Fcntl qw(LOCK_EX SEEK_END);
use Files qw(read_file);

my ( $obs_file, $rows_file, %row ) = @ARGV;
$row{obs} = read_file($obs_file);
for ( values %row ) {
    s/(["\\])/\\$1/g;
    s/\n/\\n/g;
    s/([\0-\x1f])/sprintf '\\u%04x', ord $1/ge;
    $_ = qq("$_");
}
$row{mode} =~ s/\A"(0|[1-9]\d*)"\z/$1/;
my $line = '{' . join( ', ', map { qq("$_": $row{$_}) } sort keys %row ) . "}\n";

open my $rows, '+>>:raw', $rows_file or die "$rows_file: $!\n";
flock $rows, LOCK_EX;    # where the file system has locks
my $last_byte = "\n";
sysread $rows, $last_byte, 1 if -s $rows && sysseek $rows, -1, SEEK_END;
$line = "\n$line" if $last_byte ne "\n";
( syswrite( $rows, $line ) // 0 ) == length $line or die "$rows_file: $!\n";
close $rows or die "$rows_file: $!\n";
