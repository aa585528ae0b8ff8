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

open my $rows, '+>>:raw', $rows_file    ## no critic (RequireBriefOpen)
  or die "$rows_file: $!\n";
flock $rows, LOCK_EX;    # where the file system has locks
finish_last_line();
my $size = -s $rows || 0;
if ( ( syswrite( $rows, $line ) // 0 ) < length $line ) {
    truncate $rows, $size;
    die "$rows_file: the row does not fit\n";
}
close $rows or die "$rows_file: $!\n";

# A last row that a crash cut short is only skipped, but before another row it would be an error.
sub finish_last_line {
    my $last_byte = "\n";
    sysread $rows, $last_byte, 1 if -s $rows && sysseek $rows, -1, SEEK_END;
    return if $last_byte eq "\n";
    my $text      = read_file($rows_file);
    my $start     = 1 + rindex $text, "\n";
    my $structure = substr( $text, $start ) =~ s/\\.//gr =~ s/"[^"]*(?:"|\z)//gr;
    if ( $structure =~ tr/{// > $structure =~ tr/}// ) { truncate $rows, $start }
    else                                               { syswrite $rows, "\n" }
    return;
}
