#!/usr/bin/perl
# Runs a command with a time limit, and prints how it ended. Nothing that it starts outlives this
# program, or the script that called it. The exit status is 1 if something else stopped the run.
use strict;
use warnings;

my ( $script_pid, $seconds, $folder, $environment_file, $log, @command ) = @ARGV;

# The guard leads the command's process group. It waits on a pipe, which closes however this program
# ends, and then kills that group. Both sides set the group, since either may run first.
pipe my $pipe_out, my $pipe_in or die "no pipe: $!\n";
my $guard = fork // die "cannot fork: $!\n";
if ( !$guard ) {
    setpgrp;
    close $pipe_in;
    readline $pipe_out;
    kill 'KILL', -$$;
}
setpgrp $guard, $guard;

my $worker = fork // die "cannot fork: $!\n";
become_command() if !$worker;

my ( $elapsed, $stopped ) = ( 0, 0 );
local @SIG{qw(HUP INT TERM)} = ( sub { $stopped = 1; kill_command() } ) x 3;
local $SIG{ALRM} = sub {    # once a second
    $elapsed++;
    $stopped = 1   if !kill 0, $script_pid;    # the script has gone
    kill_command() if $stopped || $elapsed >= $seconds;
    alarm 1;
};
alarm 1;
waitpid $worker, 0;
my ( $signal, $status ) = ( $? & 127, $? >> 8 );
alarm 0;
kill 'KILL', -$guard;
waitpid $guard, 0;

# A hang-up, an interrupt and a termination come from a person or a scheduler.
exit 1 if $stopped || grep { $signal == $_ } 1, 2, 15;
if    ( $elapsed >= $seconds ) { print 'TIMEOUT rc=124' }
elsif ($signal)                { printf 'FAIL rc=%d signal=%d', 128 + $signal, $signal }
else                           { print $status ? "FAIL rc=$status" : 'OK rc=0' }

sub kill_command { return kill 'KILL', -$guard, $worker }

sub become_command {
    setpgrp 0, $guard;
    local @SIG{qw(INT QUIT PIPE)} = ('DEFAULT') x 3;
    open my $saved, '<', $environment_file or die "$environment_file: $!\n";
    my @variables = do { local $/ = "\0"; <$saved> };
    close $saved;
    local %ENV = map { /\A([^=]+)=(.*)\0\z/s } @variables;    # each is NAME=VALUE and a NUL
    local $ENV{PWD} = $folder;
    open STDOUT, '>',  $log     or die "$log: $!\n";
    open STDERR, '>&', \*STDOUT or die "$log: $!\n";
    chdir $folder or die "$folder: $!\n";
    exec @command or die "$command[0]: $!\n";
}
