#!/usr/bin/perl
# Keeps a build directory that an issue names, for one run. It waits for its turn, and prints
# "ready" or why the directory cannot be used. It tidies up when it is stopped or its input closes.
use strict;
use warnings;
use Fcntl      qw(LOCK_EX);
use File::Path qw(make_path remove_tree);

my ( $folder, $row_file, $preprocessed_file, @sources ) = @ARGV;
my $lock_file = "$folder/.offtarget-lock";
my ( $lock, @made_folders, $may_clear );

setpgrp;    # so that it can still tidy up after the script's whole group is killed
local @SIG{qw(HUP TERM PIPE)} = ( sub { exit } ) x 3;
local $| = 1;

take_turn();
my @in_the_way = grep { belongs_to_build($_) } entries();
die "$in_the_way[0] is there already, and would be overwritten\n" if @in_the_way;
$may_clear = 1;
print "ready\n";
readline *STDIN;

END {
    local @SIG{qw(HUP TERM PIPE)} = ('IGNORE') x 3;
    if ($may_clear) {

        # In a directory that was there before, other new files may be someone else's.
        my $is_ours = grep { $_ eq $folder } @made_folders;
        remove_tree( map { "$folder/$_" } grep { $is_ours || belongs_to_build($_) } entries() );
    }
    unlink $lock_file if $lock;
    rmdir for reverse @made_folders;
}

# Sets $lock. The run before this one removes the lock file, and perhaps the directory, as it
# leaves. So try again if the directory has gone, or if the file that was locked has.
sub take_turn {
    $folder =~ s{(?<=.)/+\z}{};    # no slash at the end
    until ($lock) {
        push @made_folders, make_path( $folder, { error => \my $errors } );
        my $is_open = open my $file, '>>', $lock_file;    ## no critic (RequireBriefOpen)
        if ( !$is_open ) {
            next if $!{ENOENT} && !@{$errors};
            my $why = join ', ', map { values %{$_} } @{$errors};
            die $why || $!, "\n";
        }
        flock $file, LOCK_EX or die "cannot lock it: $!\n";
        my $locked_inode  = ( stat $file )[1];
        my $present_inode = ( stat $lock_file )[1] // -1;
        $lock = $file if $locked_inode == $present_inode;
    }
    return;
}

# What is in the directory, but for the lock and the files that the user asked for.
sub entries {
    opendir my $directory, $folder or return;
    my %is_spared = map { identity($_) => 1 } grep { -e } $lock_file, $row_file, $preprocessed_file;
    return grep { !/\A\.\.?\z/ && !$is_spared{ identity("$folder/$_") } } readdir $directory;
}

# A file's device and inode, which are the same by whatever path it is named.
sub identity {
    my ($path) = @_;
    return join q{:}, ( stat $path )[ 0, 1 ];
}

# The sources, and what a compiler makes of them: x.o, x.i and x.cif of x.f90, and its modules.
sub belongs_to_build {
    my ($entry) = @_;
    return 1 if $entry eq 'repro';
    return 1 if $entry =~ /\.s?mod\z/ && grep { /\.f\w*\z/i } @sources;
    for my $source (@sources) {
        my ($stem) = $source =~ m{\A([^./]*)};
        return 1 if $entry =~ /\A\Q$stem\E(?:\.|\z)/;
    }
    return 0;
}
