# Reads a compiler's or a program's output as the site does: each line gets a role from the site's
# tables, and the cause is the line that tells this failure from another. $at is a line's number.
package Log;
use strict;
use warnings;
use List::Util qw(first min);
use LogTables;

my $tables = LogTables::tables();
$_->{pattern} = qr/$_->{pattern}/a for @{ $tables->{rules} };
my $prefix  = qr/$tables->{prefix}/a;
my $caret   = qr/$tables->{caret}/a;
my $no_rule = { role => q{}, label => q{} };

# Takes a stage line, then the output.
sub new {
    my ( $class,      $obs )   = @_;
    my ( $stage_line, @lines ) = split /\n/, $obs;
    my $self = bless { stage_line => $stage_line, lines => [ map { bare($_) } @lines ] }, $class;
    for my $at ( 0 .. $#lines ) {
        my ( $line, $next ) = @{ $self->{lines} }[ $at, $at + 1 ];
        my $rule = rule_for($line);

        # A caret, and the line that it points into, are quoted source.
        my $has_caret = $line =~ $caret || ( defined $next && $next =~ $caret );
        $rule = { role => 'source' } if length $line && $has_caret;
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

# The start of a line, without a launcher's prefix such as "[0] " and without blanks at its end.
sub bare {
    my ($line) = @_;
    return substr( $line, 0, 4096 ) =~ s/$prefix//r =~ s/(?<!\s)\s+\z//ar;
}

# The first rule that matches a line. To be quick in a flood of lines, one that says nothing stands
# for all that differ from it only in their numbers.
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
    return !$rule->{role} || $rule->{role} eq 'source' || $rule->{role} eq 'note';
}

# Applies each { find, put } of one of the tables' lists.
sub rewritten {
    my ( $text, $list ) = @_;
    for my $rewrite ( @{ $tables->{$list} } ) {
        $text =~ s/$rewrite->{find}/with_groups( $rewrite->{put}, $1, $2, $3 )/gea;
    }
    return $text;
}

# Puts these groups in place of $1 or ${1}, and so on.
sub with_groups {
    my ( $put, @groups ) = @_;
    return $put =~ s{\$[{]?([1-9])[}]?}{$groups[ $1 - 1 ] // q{}}ger;
}

# The words of a text that stay the same from run to run: none that starts with a digit.
sub key {
    my ($text) = @_;
    my $lower_case = rewritten( $text, 'rewrites' ) =~ tr/A-Z/a-z/r;
    return join q{ }, grep { /\A\D/ } $lower_case =~ /\w+/ga;
}

sub is_quoted {
    my ( $self, $at ) = @_;
    return 1 if $self->role($at) eq 'source';
    return $self->role($at) ne 'closing' && $self->line($at) =~ /\A[ \t]/;
}

# An opening line has its message on one of the next four lines. Gives that one, if there is one.
sub message_after {
    my ( $self, $at ) = @_;
    my $after = first { length $self->line($_) && $self->role($_) !~ /\A(?:source|note)\z/ }
      $at + 1 .. min( $at + 4, $#{ $self->{lines} } );
    return if !defined $after;
    return if $self->role($after) =~ /\A(?:launcher|exit|signal|opening|trailer)/;
    return $after;
}

# Why the run failed, as { kind, lines, key }, or nothing.
sub cause {
    my ($self) = @_;
    return $self->first_error // $self->top_frames // $self->last_resort;
}

sub first_error {
    my ($self) = @_;
    for my $at ( $self->having(qw(error diagnostic opening closing)) ) {
        if ( $self->role($at) eq 'closing' ) {
            my $error = $self->error_before($at);
            return $error if $error;
            next;
        }
        my @lines = ($at);
        push @lines, $self->message_after($at) if $self->role($at) eq 'opening';
        my @keys = grep { length } map { key( $self->line($_) ) } @lines;
        return { kind => 'error', lines => \@lines, key => "@keys" };
    }
    return;
}

# A closing line, such as "Broken module found", ends a message. That is the nearest line above
# which is not quoted code, if it has text and no role.
sub error_before {
    my ( $self, $at ) = @_;
    my $before = first { !$self->is_quoted($_) } reverse 0 .. $at - 1;
    return if !defined $before || !length $self->line($before) || $self->role($before);
    return { kind => 'error', lines => [ $before, $at ], key => key( $self->line($before) ) };
}

# The first two functions that a backtrace names.
sub top_frames {
    my ($self) = @_;
    my ( @lines, @keys );
    for my $at ( $self->having('frame') ) {
        my $key = key( rewritten( $self->line($at), 'frame_rewrites' ) );
        next if !length $key;
        push @lines, $at;
        push @keys,  $key;
        last if @keys == 2;
    }
    return if !@lines;
    return { kind => 'frames', lines => \@lines, key => "@keys" };
}

# A line that says only that something failed, or else one that names a signal.
sub last_resort {
    my ($self)  = @_;
    my ($vague) = $self->having(qw(vague closing));
    return $self->vague_cause($vague) if defined $vague;

    # What a compiler printed just before its driver gave up is its message.
    my ($trailer) = $self->having('trailer');
    if ( defined $trailer ) {
        my $error = $self->is_compiling && $self->error_before($trailer);
        return $error || $self->vague_cause($trailer);
    }
    my ($signal) = $self->having('signal');
    return if !defined $signal;
    return { kind => 'signal', lines => [$signal], key => $self->label($signal) };
}

sub vague_cause {
    my ( $self, $at ) = @_;
    return { kind => 'vague', lines => [$at], key => key( $self->line($at) ) };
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

# The lines of a machine's role. If the step succeeded, a missing command or library does not count.
sub suspects {
    my ( $self, $role ) = @_;
    my @lines = $self->having($role);
    return @lines if $self->{stage_line} !~ /\A\w+_OK/;
    return grep { $self->label($_) !~ /\A(?:command|library)\z/ } @lines;
}

# The line in which a launcher says that the job waits, if only the machine's lines follow it.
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
    my ($status) = $self->{stage_line} =~ /\A\w+_FAIL.* rc=(137|143)\b/;
    return 0 if !$status || $self->cause;
    my $prints_it = grep { $_ eq $status } map { /[[:alnum:]]+/ga } $self->own_lines;
    return !$prints_it;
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
    return $early if defined $early && ( !defined $failure || $early < $failure );
    my ($alone) = $self->suspects('machine-if-alone');
    return $alone if defined $alone && !$self->own_lines && !$self->cause;
    return 0      if $self->has_status_of_a_kill;
    return;
}

1;
