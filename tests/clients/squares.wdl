version 1.0

workflow squares {
  input { Array[Int] numbers }
  scatter (number in numbers) {
    call square { input: number = number }
  }
  call add { input: terms = square.result }
  output { Int total = add.result }
}

task square {
  input { Int number }
  command <<< echo $((~{number} ** 2)) >>>
  output { Int result = read_int(stdout()) }
}

task add {
  input { Array[Int] terms }
  command <<< echo $((~{sep=" + " terms})) >>>
  output { Int result = read_int(stdout()) }
}
