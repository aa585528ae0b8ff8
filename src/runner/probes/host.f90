program probe
  print "(a)", "the probe passed"
end program
