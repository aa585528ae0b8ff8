# Reads a compiler's or a program's output as the site does: each line gets a role from the site's
# tables, and the cause is the line that tells this failure from another.
package Log;
use strict;
use warnings;
use List::Util qw(first min);
use LogTables;

my $tables = LogTables::tables();
$_->{pattern} = qr/$_->{pattern}/a for @{ $tables->{rules} };
my ( $prefix, $caret ) = map { qr/$_/a } @{$tables}{qw(prefix caret)};
my $no_rule = { role => q{}, label => q{} };

# Takes a stage line, then the output.
sub new {
    my ( $class,      $obs )   = @_;
    my ( $stage_line, @lines ) = split /\n/, $obs;
    my $self = bless { stage_line => $stage_line, lines => [ map { bare($_) } @lines ] }, $class;
    for my $at ( 0 .. $#lines ) {
        my ( $line, $next ) = @{ $self->{lines} }[ $at, $at + 1 ];
        my $rule = rule_for($line);
        $rule = { role => 'source' } if length $line && grep { defined && /$caret/ } $line, $next;
        $rule = $no_rule if $rule->{role} eq 'diagnostic' && !$self->is_compiling;
        push @{ $self->{rules} }, $rule;
    }
    return $self;
}

sub is_compiling { my ($self) = @_; return scalar $self->{stage_line} =~ /\ACOMPILE/ }
sub line  { my ( $self, $at ) = @_; return $self->{lines}[$at] // q{} }
sub role  { my ( $self, $at ) = @_; return $self->{rules}[$at]{role} }
sub label { my ( $self, $at ) = @_; return $self->{rules}[$at]{label} }
sub decoy { return $tables->{decoy} }

# The numbers of the lines that have one of these roles.
sub having {
    my ( $self, @roles ) = @_;
    my %is_wanted = map { $_ => 1 } @roles;
    return grep { $is_wanted{ $self->role($_) } } 0 .. $#{ $self->{lines} };
}

# A line without a rank's label.
sub bare {
    my ($line) = @_;
    return substr( $line, 0, 4096 ) =~ s/$prefix//r =~ s/(?<!\s)\s+\z//ar;
}

# In a flood of lines that differ only in their numbers, one that says nothing stands for all.
my ( %rule_of, %quiet_rule_of );

sub rule_for {
    my ($line) = @_;
    return $no_rule        if !length $line;
    return $rule_of{$line} if $rule_of{$line};
    my $shape    = $line =~ tr/0-9/0/sr;
    my $is_flood = keys %rule_of > 1000;
    return $quiet_rule_of{$shape} if $is_flood && $quiet_rule_of{$shape};
    my $rule = ( first { $line =~ $_->{pattern} } @{ $tables->{rules} } ) // $no_rule;
    $quiet_rule_of{$shape} = $rule if is_quiet($rule);
    return $rule_of{$line} = $rule;
}

sub is_quiet {
    my ($rule) = @_;
    return scalar $rule->{role} =~ /\A(?:|source|note)\z/;
}

sub rewritten {
    my ( $text, $rewrites ) = @_;
    for my $rewrite ( @{ $tables->{$rewrites} } ) {
        $text =~ s{$rewrite->{find}}{
            my @groups = ( undef, $1, $2, $3 );
            $rewrite->{put} =~ s/\$[{]?(\d)[}]?/$groups[$1] \/\/ q{}/ger
        }gea;
    }
    return $text;
}

# The words of a text that stay the same from run to run.
sub key {
    my ($text) = @_;
    return join q{ }, grep { /\A\D/ } ( rewritten( $text, 'rewrites' ) =~ tr/A-Z/a-z/r ) =~ /\w+/ga;
}

# The unknown line that this one closes, if there is one.
sub line_before {
    my ( $self, $at ) = @_;
    my $before = first { !$self->is_quoted($_) } reverse 0 .. $at - 1;
    return if !defined $before || !length $self->line($before) || $self->role($before);
    return $before;
}

sub is_quoted {
    my ( $self, $at ) = @_;
    return 1 if $self->role($at) eq 'source';
    return $self->role($at) ne 'closing' && $self->line($at) =~ /\A[ \t]/;
}

# The line in which this one goes on, if there is one.
sub line_after {
    my ( $self, $at ) = @_;
    my $after = first { length $self->line($_) && $self->role($_) !~ /\A(?:source|note)\z/ }
      $at + 1 .. min( $at + 4, $#{ $self->{lines} } );
    return if !defined $after;
    return if $self->role($after) =~ /\A(?:launcher|exit|signal|opening|trailer)/;
    return $after;
}

# Gives { kind, lines, key }, or nothing.
sub cause {
    my ($self) = @_;
    return $self->first_error // $self->top_frames // $self->last_resort;
}

sub first_error {
    my ($self) = @_;
    for my $at ( $self->having(qw(error diagnostic opening closing)) ) {
        if ( $self->role($at) eq 'closing' ) {
            return $self->closed_error($at) // next;
        }
        my @lines = ( $at, $self->role($at) eq 'opening' ? $self->line_after($at) : () );
        my @keys  = grep { length } map { key( $self->line($_) ) } @lines;
        return { kind => 'error', lines => \@lines, key => "@keys" };
    }
    return;
}

sub closed_error {
    my ( $self, $at ) = @_;
    my $before = $self->line_before($at) // return;
    return { kind => 'error', lines => [ $before, $at ], key => key( $self->line($before) ) };
}

sub top_frames {
    my ($self) = @_;
    my ( @lines, @keys );
    for my $at ( $self->having('frame') ) {
        my $key = key( rewritten( $self->line($at), 'frame_rewrites' ) );
        next if !length $key;
        push @lines, $at;
        last if push( @keys, $key ) == 2;
    }
    return if !@lines;
    return { kind => 'frames', lines => \@lines, key => "@keys" };
}

sub last_resort {
    my ($self)    = @_;
    my ($vague)   = $self->having(qw(vague closing));
    my ($trailer) = $self->having('trailer');
    my ($signal)  = $self->having('signal');
    if ( !defined $vague && defined $trailer && $self->is_compiling ) {
        my $error = $self->closed_error($trailer);
        return $error if $error;
    }
    $vague //= $trailer;
    return { kind => 'vague', lines => [$vague], key => key( $self->line($vague) ) }
      if defined $vague;
    return if !defined $signal;
    return { kind => 'signal', lines => [$signal], key => $self->label($signal) };
}

# What stands for a run with no cause: the lines that the tables do not know, or else all but the
# launcher's.
sub own_lines {
    my ($self) = @_;
    my @lines = grep { length $self->line($_) } 0 .. $#{ $self->{lines} };
    my @own   = grep { !$self->role($_) } @lines;
    @own = grep { $self->role($_) !~ /\A(?:launcher|exit|signal|machine)/ } @lines if !@own;
    return map { $self->line($_) } @own;
}

sub machine_lines {
    my ($self) = @_;
    return $self->having(qw(machine machine-if-first machine-if-last machine-if-alone));
}

# The lines of a role that may have ended the step. One that succeeded did without what was missing.
sub suspects {
    my ( $self, $role ) = @_;
    my @lines = $self->having($role);
    return @lines if $self->{stage_line} !~ /\A\w+_OK/;
    return grep { $self->label($_) !~ /\A(?:command|library)\z/ } @lines;
}

# A launcher that is stopped while it waits says so, and nothing else follows.
sub still_waiting {
    my ($self) = @_;
    for my $at ( reverse 0 .. $#{ $self->{lines} } ) {
        return $at if $self->role($at) eq 'machine-if-last';
        return     if length $self->line($at) && $self->role($at) !~ /\Amachine/;
    }
    return;
}

# Whether the status alone stands for signal 9 or 15. A program that prints that number chose it.
sub has_status_of_a_kill {
    my ($self) = @_;
    return 0 if $self->{stage_line} =~ / signal=/;
    my ($status) = $self->{stage_line} =~ /\A\w+_FAIL.* rc=(137|143)\b/ or return 0;
    return !$self->cause && !grep { $_ eq $status } map { /[[:alnum:]]+/ga } $self->own_lines;
}

# The number of a line which says that the machine failed, or undef. Where only the status says so,
# it is that of the first line.
sub machine_failure {
    my ($self)    = @_;
    my ($certain) = $self->suspects('machine');
    return $certain if defined $certain;
    my $waiting = $self->still_waiting;
    return $waiting if defined $waiting;

    # At a time limit it is this script that kills the job, whatever a launcher then says.
    return if $self->{stage_line} =~ /TIMEOUT/;
    my ($early)   = $self->suspects('machine-if-first');
    my ($failure) = $self->having(qw(error diagnostic opening closing vague signal exit));
    return $early if defined $early && !( defined $failure && $failure < $early );
    my ($alone) = $self->suspects('machine-if-alone');
    return $alone if defined $alone && !$self->own_lines && !$self->cause;
    return 0      if $self->has_status_of_a_kill;
    return;
}

1;
