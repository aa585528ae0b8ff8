#!/usr/bin/perl
# Succeeds if what the compiler says of itself names the version that is wanted.
use strict;
use warnings;
use Files qw(read_file);

my ( $log, $version, $pattern, $unlisted_release ) = @ARGV;
my $said = read_file($log);

# A toolchain that misnames itself has a pattern, which holds for its listed release alone.
exit( $said =~ /$pattern/ ? 0 : 1 ) if length $pattern && !length $unlisted_release;

# A path may hold any number, so paths go. Only a toolchain with a pattern may go by its directory.
my ($directory) = $said =~ /^InstalledDir:(.*)/m;
$said =~ s{\S*/\S*}{}g;
$said .= $directory if length $pattern && defined $directory;

# 16.0 is found in 16.0.6, but not in 116.0 or 16.01.
exit( $said =~ /(?<![\d.])\Q$version\E(?!\d)/ ? 0 : 1 );
