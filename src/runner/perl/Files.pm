# Whole files, as bytes.
package Files;
use strict;
use warnings;
use Exporter qw(import);
our @EXPORT_OK = qw(read_file write_file);

sub read_file {
    my ($path) = @_;
    open my $file, '<:raw', $path or die "$path: $!\n";
    my $text = do { local $/ = undef; <$file> };
    close $file;
    return $text;
}

sub write_file {
    my ( $path, @text ) = @_;
    open my $file, '>:raw', $path or die "$path: $!\n";
    print {$file} @text;
    close $file or die "$path: $!\n";
    return;
}

1;
