## no critic (RequireExplicitPackage, RequireEndWithOne) The script puts this in a package.
use strict;
use warnings;

# What stands in place of a text that a rule found. It stays if the rule calls it public, or if the
# script publishes it anyway: it may be the program's right answer.
sub redacted_form {
    my ( $found, $rule, $names, $published ) = @_;
    return $found if index( $published, $found ) >= 0;
    if ( $rule->{public} && $found =~ $rule->{public} ) {
        return $found if !$rule->{but_not} || $found !~ $rule->{but_not};
    }

    # A name with a digit, such as node17, is no ordinary word: it will go wherever else it stands.
    if ( $rule->{is_name} && $found =~ m/\A(?=[\w-]*\d)([[:alpha:]][\w-]{3,})/xmsa ) {
        $names->{ lc $1 } = $rule->{becomes};
    }
    my ($tail) = $rule->{tail} ? $found =~ m/($rule->{tail})/xms : ();
    return $rule->{becomes} . ( $tail // q{} );
}

# The private text is the last group of a rule's find that matched. With no group, a match stays.
sub apply_rule {
    my ( $text, $rule, $names, $published ) = @_;
    my $public = q{};
    my $copied = 0;
    while ( $text =~ m/$rule->{find}/gxms ) {
        my $group = $#-;    # @- and @+ say where each group starts and ends
        next if !$group;
        my ( $start, $end ) = ( $-[$group], $+[$group] );
        $public .= substr $text, $copied, $start - $copied;
        my $found = substr $text, $start, $end - $start;
        $public .= redacted_form( $found, $rule, $names, $published );
        $copied = $end;
    }
    return $public . substr $text, $copied;
}

# The placeholder for each of this machine's account and host names, in lower case. A name that is
# short, common or a word of the published text is left out.
sub own_names {
    my ( $own, $common ) = @_;
    my %names;
    for my $host ( @{ $own->{hosts} // [] } ) {
        $names{ lc $host } = '<host>';
        if ( $host =~ m/\A([^.]+)/xms ) { $names{ lc $1 } = '<host>' }    # without its domain
    }
    $names{ lc( $own->{user} // q{} ) } = '<user>';
    my %is_published = map { ( lc, 1 ) } ( $own->{keep} // q{} ) =~ m/([\w-]+)/gxmsa;
    for my $name ( keys %names ) {
        delete $names{$name} if length $name < 4 || $is_published{$name} || $name =~ $common;
    }
    return \%names;
}

# Takes private paths, hosts, accounts and secrets out of a text, which is UTF-8 bytes. $own has
# this machine's dirs, user and hosts, and as keep the text that the script publishes anyway.
sub redact {
    my ( $text, $rules, $own ) = @_;
    my $names = own_names( $own, $rules->{common} );
    my @dirs  = grep { m{\A/.*/.}xms } @{ $own->{dirs} // [] };    # /a/b, but not /root
    for my $dir ( sort { length $b <=> length $a } @dirs ) {
        $text =~ s/\Q$dir\E(?![\w-])/<dir>/gxmsa;
    }
    my $published = ( $own->{keep} // q{} ) =~ tr/\\//dr;    # without the escapes of its patterns
    for my $rule ( @{ $rules->{shapes} } ) {
        $text = apply_rule( $text, $rule, $names, $published );
    }
    for my $name ( sort { length $b <=> length $a || $a cmp $b } keys %{$names} ) {
        $text =~ s/(?<![[:alnum:]])\Q$name\E(?![[:alnum:]])/$names->{$name}/gixmsaa;
    }
    return $text;
}
