## no critic (RequireExplicitPackage, RequireEndWithOne) The script puts this in a package.
use strict;
use warnings;

# What stands in place of a text that a rule found: the text itself if it is public. What
# the program itself has is public, and may be the right answer.
sub redacted_form {
    my ( $found, $rule, $names, $published ) = @_;
    return $found if index( $published, $found ) >= 0;
    if ( $rule->{public} && $found =~ $rule->{public} ) {
        return $found if !$rule->{but_not} || $found !~ $rule->{but_not};
    }
    if ( $rule->{is_name} && $found =~ m/\A(?=[\w-]*\d)([[:alpha:]][\w-]{3,})/xmsa ) {
        $names->{ lc $1 } = $rule->{becomes};
    }
    my ($tail) = $rule->{tail} ? $found =~ m/($rule->{tail})/xms : ();
    return $rule->{becomes} . ( $tail // q{} );
}

# A rule's find has the private text in a group. A match with no group is passed over.
sub apply_rule {
    my ( $text, $rule, $names, $published ) = @_;
    my $public = q{};
    my $copied = 0;
    while ( $text =~ m/$rule->{find}/gxms ) {
        next if !$#-;
        my ( $start, $end ) = ( $-[$#-], $+[$#-] );
        $public .= substr $text, $copied, $start - $copied;
        my $found = substr $text, $start, $end - $start;
        $public .= redacted_form( $found, $rule, $names, $published );
        $copied = $end;
    }
    return $public . substr $text, $copied;
}

# This machine's account and host names, but for those that are ordinary words here.
sub own_names {
    my ( $own, $common ) = @_;
    my %names = map { ( lc, '<host>' ) } map { ( $_, m/\A([^.]+)/xms ) } @{ $own->{hosts} // [] };
    $names{ lc( $own->{user} // q{} ) } = '<user>';
    my %is_used = map { ( lc, 1 ) } ( $own->{keep} // q{} ) =~ m/([\w-]+)/gxmsa;
    delete @names{ grep { length() < 4 || $is_used{$_} || $_ =~ $common } keys %names };
    return \%names;
}

# Takes private paths, hosts, accounts and secrets out of a text, which is UTF-8 bytes. $own has
# this machine's dirs, user and hosts, and as keep the text that the script publishes anyway.
sub redact {
    my ( $text, $rules, $own ) = @_;
    my $names = own_names( $own, $rules->{common} );
    my @dirs  = grep { m{\A/.*/.}xms } @{ $own->{dirs} // [] };
    for my $dir ( sort { length $b <=> length $a } @dirs ) {
        $text =~ s/\Q$dir\E(?![\w-])/<dir>/gxmsa;
    }
    my $published = ( $own->{keep} // q{} ) =~ tr/\\//dr;
    for my $rule ( @{ $rules->{shapes} } ) {
        $text = apply_rule( $text, $rule, $names, $published );
    }
    for my $name ( sort { length $b <=> length $a || $a cmp $b } keys %{$names} ) {
        $text =~ s/(?<![[:alnum:]])\Q$name\E(?![[:alnum:]])/$names->{$name}/gixmsaa;
    }
    return $text;
}
