#!/usr/bin/perl
# Reads the log of a step into four files: raw, which is judged; obs, the same without private
# names, for a row; and the excerpt and the cause of that, to show.
use strict;
use warnings;
use Cwd        qw(realpath);
use List::Util qw(max min);
use Files      qw(read_file write_file);
use Log;
use Redaction;

my ( $work, $stage_line, $user, @hosts ) = @ARGV;
my ( $whole_size, $end_size ) = ( 4 << 20, 64 << 10 );

my $raw = "$stage_line\n" . plain( read_log("$work/log") );
my %own = (
    dirs  => [ $work, realpath($work), $ENV{HOME} // () ],
    user  => $user,
    hosts => \@hosts,
    keep  => read_file("$work/public-words"),
);
my $output = Redaction::redact( $raw =~ s/\A.*\n//r, Redaction::redaction_rules(), \%own );
my @lines  = split /\n/, $output;
my $log    = Log->new("$stage_line\n$output");
my @cause  = $log->machine_failure // @{ ( $log->cause // {} )->{lines} // [] };
@cause = grep { length $lines[$_] } 0 .. min( 2, $#lines ) if !@cause;

write_file( "$work/raw",     $raw );
write_file( "$work/obs",     "$stage_line\n$output" );
write_file( "$work/cause",   join q{ }, map { clipped( $log->line($_) ) } @cause );
write_file( "$work/excerpt", excerpt() );

# Of a very long log: its start, its end, and what is around the first telling lines in between.
sub read_log {
    my ($path) = @_;
    return read_file($path) if -s $path <= $whole_size;
    open my $file, '<:raw', $path or die "$path: $!\n";
    read $file, my ($start), $end_size;
    seek $file, 0, 0;
    my @middle = $stage_line =~ /TIMEOUT/ ? () : telling_parts( $file, ( -s $path ) - $end_size );
    seek $file, -$end_size, 2;
    read $file, my ($end), $end_size;
    close $file;
    return join "\n[cut]\n", $start =~ s/(?<!\S)\S*\z//r, @middle, $end =~ s/\A\S*//r;
}

sub telling_parts {
    my ( $file, $until ) = @_;
    my ( @parts, @before, $to_follow );
    my $rest = q{};
    while ( @parts < 20 && tell($file) < $until && read $file, my ($block), 1 << 20 ) {
        my @block = split /\n/, substr( $rest, 0, 4096 ) . $block, -1;
        $rest = pop @block;
        for my $line ( map { length > 4096 ? substr( $_, 0, 4096 ) =~ s/\S*\z//r : $_ } @block ) {
            if ($to_follow) {
                $parts[-1] .= "\n$line";
                $to_follow--;
            }
            elsif ( @parts >= 20 || Log::is_quiet( Log::rule_for( Log::bare( plain($line) ) ) ) ) {
                shift @before if push( @before, $line ) > 5;
            }
            else {
                push @parts, join "\n", splice(@before), $line;
                $to_follow = 30;
            }
        }
    }
    return @parts;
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

sub clipped {
    my ($line) = @_;
    return $line =~ s/\A(.{2000}[\x80-\xbf]*+).+/$1 [cut]/r;
}

# The first and the last lines, and those around the cause.
sub excerpt {
    my @wanted = ( 0 .. ( @lines <= 60 ? $#lines : 9 ), max( 0, @lines - 10 ) .. $#lines );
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
