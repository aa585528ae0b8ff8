#!/usr/bin/perl
# Reads the log of a step into four files: raw, which is judged; obs, the same without private
# names, for a row; and the excerpt and the cause of that, to show.
use strict;
use warnings;
use Cwd        qw(realpath);
use Fcntl      qw(SEEK_SET SEEK_END);
use List::Util qw(max min);
use Files      qw(read_file write_file);
use Log;
use Redaction;

my ( $work, $stage_line, $user, @hosts ) = @ARGV;
my ( $whole_size, $end_size ) = ( 4 * 1024 * 1024, 64 * 1024 );

my $raw = plain( read_log("$work/log") );
my %own = (
    dirs  => [ $work, realpath($work), $ENV{HOME} // () ],
    user  => $user,
    hosts => \@hosts,
    keep  => read_file("$work/public-words"),
);
my $output = Redaction::redact( $raw, Redaction::redaction_rules(), \%own );
my @lines  = split /\n/, $output;
my $log    = Log->new("$stage_line\n$output");
my @cause  = lines_of_cause();

write_file( "$work/raw",     "$stage_line\n$raw" );
write_file( "$work/obs",     "$stage_line\n$output" );
write_file( "$work/cause",   join q{ }, map { clipped( $log->line($_) ) } @cause );
write_file( "$work/excerpt", excerpt() );

# The numbers of the lines that say why it failed, or else of the first lines.
sub lines_of_cause {
    my $machine_line = $log->machine_failure;
    return $machine_line if defined $machine_line;
    my $cause = $log->cause;
    return @{ $cause->{lines} } if $cause;
    return grep { length $lines[$_] } 0 .. min( 2, $#lines );
}

# A whole log. Of a very long one: its start, its end, and its first messages in between.
sub read_log {
    my ($path) = @_;
    return read_file($path) if -s $path <= $whole_size;
    open my $file, '<:raw', $path or die "$path: $!\n";
    read $file, my ($start), $end_size;
    seek $file, 0, SEEK_SET;
    my @middle = $stage_line =~ /TIMEOUT/ ? () : first_messages( line_reader($file) );
    seek $file, -$end_size, SEEK_END;
    read $file, my ($end), $end_size;
    close $file;

    # A word that was cut in two goes: redaction would not know half of a private name.
    $start =~ s/(?<!\S)\S*\z//;
    $end   =~ s/\A\S*//;
    return join "\n[cut]\n", $start, @middle, $end;
}

# The first lines that the tables take for a message, each with the lines around it.
sub first_messages {
    my ($next_line) = @_;
    my ( $most_parts, $lines_before, $lines_after ) = ( 20, 5, 30 );
    my ( @parts, @before );
    while ( @parts < $most_parts && defined( my $line = $next_line->() ) ) {
        if ( Log::is_quiet( Log::rule_for( Log::bare( plain($line) ) ) ) ) {
            push @before, $line;
            shift @before if @before > $lines_before;
        }
        else {
            my @after = map { $next_line->() // () } 1 .. $lines_after;
            push @parts, join "\n", splice(@before), $line, @after;
        }
    }
    return @parts;
}

# Makes a function that gives the file's next line. It reads blocks, and cuts a long line short at a
# blank, since one line might fill the memory.
sub line_reader {
    my ($file) = @_;
    my ( $block_size, $longest ) = ( 1 << 20, 4096 );
    my ( $unfinished, @waiting ) = (q{});
    return sub {
        while ( !@waiting && read $file, my ($block), $block_size ) {
            @waiting    = split /\n/, $unfinished . $block, -1;
            $unfinished = substr pop(@waiting), 0, $longest;
        }
        my $line = shift(@waiting) // return;
        return length $line > $longest ? substr( $line, 0, $longest ) =~ s/\S*\z//r : $line;
    };
}

# Valid UTF-8, with LF line ends and no colour codes.
sub plain {
    my ($text) = @_;
    utf8::decode($text) or $text =~ s/[\x80-\xff]/?/g;
    $text =~ s/[^\0-\x{d7ff}\x{e000}-\x{10ffff}]/?/g;
    $text =~ s/\e(?:\[[0-?]*[ -\/]*[@-~]|\(B)//g;
    $text =~ s/\r\n/\n/g;
    utf8::encode($text);
    return $text;
}

# The first 2000 bytes of a line, and the rest of the UTF-8 character that they end in.
sub clipped {
    my ($line) = @_;
    return $line =~ s/\A(.{2000}[\x80-\xbf]*+).+/$1 [cut]/r;
}

# The first and the last lines, and those around the cause.
sub excerpt {
    my @wanted = @lines <= 60 ? ( 0 .. $#lines ) : ( 0 .. 9, $#lines - 9 .. $#lines );
    push @wanted, max( 0, $_ - 5 ) .. min( $_ + 15, $#lines ) for @cause;
    my ( $text, $next ) = ( q{}, 0 );
    for my $at ( sort { $a <=> $b } @wanted ) {
        next if $at < $next;
        $text .= sprintf "[%d lines left out]\n", $at - $next if $at > $next;
        $text .= clipped( $lines[$at] ) . "\n";
        $next = $at + 1;
    }
    return $text;
}
