#include <openacc.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  int first[4] = {0}, second[4] = {0}, *table[2] = {first, second}, **rows = table;
#pragma acc parallel loop copy(rows[0:2][0:4])
  for (int row = 0; row < 2; row++)
    for (int k = 0; k < 4; k++) rows[row][k] = 1;
  for (int k = 0; k < 4; k++) bad += rows[0][k] != 1 || rows[1][k] != 1;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
