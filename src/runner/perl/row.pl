#!/usr/bin/perl
# Appends a row of JSON to a file, in one write, so that several runs can share the file.
use strict;
use warnings;
use Fcntl qw(LOCK_EX SEEK_END);
use Files qw(read_file);

my ( $obs_file, $rows_file, %row ) = @ARGV;
$row{obs} = read_file($obs_file);
my $line = '{' . join( ', ', map { json_field( $_, $row{$_} ) } sort keys %row ) . "}\n";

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

# Each value is a string, but for a mode that is a plain number.
sub json_field {
    my ( $name, $value ) = @_;
    return qq("$name": $value) if $name eq 'mode' && $value =~ /\A(?:0|[1-9]\d*)\z/;
    $value =~ s/(["\\])/\\$1/g;
    $value =~ s/\n/\\n/g;
    $value =~ s/([\0-\x1f])/sprintf '\\u%04x', ord $1/ge;
    return qq("$name": "$value");
}

# Gives a whole last row its line end. One that a crash cut short is removed: before another row it
# would be an error.
sub finish_last_line {
    my $last_byte = "\n";
    sysread $rows, $last_byte, 1 if -s $rows && sysseek $rows, -1, SEEK_END;
    return if $last_byte eq "\n";
    my $text  = read_file($rows_file);
    my $start = 1 + rindex $text, "\n";
    if ( is_cut_short( substr $text, $start ) ) { truncate $rows, $start }
    else                                        { syswrite $rows, "\n" }
    return;
}

# Whether a row opens more braces than it closes, outside its strings.
sub is_cut_short {
    my ($json) = @_;
    $json =~ s/\\.//g;               # escapes
    $json =~ s/"[^"]*(?:"|\z)//g;    # strings, of which the last may have no end
    return ( $json =~ tr/{// ) > ( $json =~ tr/}// );
}
