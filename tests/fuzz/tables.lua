-- Texts of tables, for both readers of CSV.
return {
  "1,2.5,a\n3,4e2,b\n",
  'n,x,name\r\n1,,"a ""b"",\nc"\r\n-7,nan,\r\n',
  "\239\187\191A title\n\nn;x;y\n1;1.234,5;é\n2;-0,5;\233\n",
  "\255\2541\0,\0002\0,\0a\0\n\0",
  "# comment\n 1  2\t3\n 4  inf 6 # more\n",
  "a\tb\tc\r1\t2\t3\r\26",
  'sep=|\nx|y|z\n"1,000"|NA|50%\n9223372036854775807|0x1F|TRUE\n',
  "1,2,3\n4,5,6\n",
}
