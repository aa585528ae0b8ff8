#!/usr/bin/perl
# Succeeds if what the compiler says of itself names the version that is wanted.
use strict;
use warnings;
use Files qw(read_file);

my ( $log, $version, $pattern, $unlisted_release ) = @ARGV;
my $said = read_file($log);
exit( $said =~ /$pattern/ ? 0 : 1 ) if length $pattern && !length $unlisted_release;

# A path may hold any number. It counts only for a compiler that is known to misname itself.
my ($installed) = length $pattern ? $said =~ /^InstalledDir:(.*)/m : ();
$said = ( $said =~ s{\S*/\S*}{}gr ) . ( $installed // q{} );
exit( $said =~ /(?<![\d.])\Q$version\E(?!\d)/ ? 0 : 1 );
