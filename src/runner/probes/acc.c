#include <openacc.h>
#include <stdio.h>
int main(void) {
  int on_host[1] = {1};
#pragma acc parallel num_gangs(1) copy(on_host[0:1])
  { on_host[0] = !acc_on_device(acc_device_not_host); }
  puts(!on_host[0] ? "the probe passed" : "the probe ran on the host");
  return 0;
}
