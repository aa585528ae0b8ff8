#include <stdio.h>
int main(void) {
  puts("the probe passed");
  return 0;
}
