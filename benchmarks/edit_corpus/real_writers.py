"""Edits that real programs save. A program that is given the right encoding makes the sound ones."""

import csv
import subprocess

from samples import source, table

from support.edits.case import Case, encoded, text_of
from support.edits.forms import FORMS

# The filters' numbers for encodings.
CALC = {"utf-8": 76, "cp1252": 1, "cp1250": 33, "cp1251": 34, "cp932": 60, "cp850": 4}
JAVA = """
import java.io.*; import java.nio.file.*; import java.util.*;
class Save { public static void main(String[] a) throws Exception {
  String text = new String(Files.readAllBytes(Path.of("in")), a[1]);
  if (a[0].equals("text")) { System.out.write(text.getBytes(a[2])); System.out.flush(); return; }
  Properties table = new Properties(); table.load(new StringReader(text));
  ByteArrayOutputStream out = new ByteArrayOutputStream(); table.store(out, null);
  System.out.print(out.toString().replaceFirst("#.*\\n", ""));
} }
"""
MONO = """
using System.IO; using System.Text; using System.Xml;
class Save { static void Main(string[] a) {
  var text = Encoding.GetEncoding(a[1]).GetString(File.ReadAllBytes("in"));
  var settings = new XmlWriterSettings { Encoding = Encoding.GetEncoding(a[2]), Indent = true, IndentChars = "\\t" };
  var document = new XmlDocument(); document.LoadXml(text); document.RemoveChild(document.FirstChild);
  using (var writer = XmlWriter.Create(System.Console.OpenStandardOutput(), settings)) document.Save(writer);
} }
"""


class Programs:
    """Each method saves the file `in` again, and gives the bytes."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "Save.java").write_text(JAVA)
        (folder / "Save.cs").write_text(MONO)
        self.run("mcs", "Save.cs")

    def run(self, *command):
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, input=b"").stdout

    def calc(self, read, write, delimiter=","):
        filter = "Text - txt - csv (StarCalc)"
        self.run(
            "soffice",
            f"-env:UserInstallation={(self.folder / 'profile').as_uri()}",
            "--headless",
            f"--infilter={filter}:44,34,{CALC[read]}",
            *("--convert-to", f"csv:{filter}:{ord(delimiter)},34,{CALC[write]},1,,0,false", "in"),
        )
        return (self.folder / "in.csv").read_bytes()

    def java(self, *words):
        return self.run("java", "Save.java", *words)

    def mono(self, read, write):
        return self.run("mono", "Save.exe", "xml", read, write)

    def powershell(self, read, write, steps=""):
        script = f"Get-Content in -Encoding {read} | {steps} Set-Content out -Encoding {write}"
        self.run("pwsh", "-NoProfile", "-Command", script)
        return (self.folder / "out").read_bytes()

    def vim(self, read, write):
        script = ["-c", f"e ++enc={read} in", "-c", f"w! ++enc={write} out", "-c", "q!"]
        # Its status is 1 when it could not convert everything.
        subprocess.run(["vim", "-es", "-u", "NONE", "--cmd", "set enc=utf-8", *script], cwd=self.folder, check=False)
        return (self.folder / "out").read_bytes()

    def iconv(self, read, write):
        return self.run("env", "LC_ALL=C.UTF-8", "iconv", "-c", "-f", read, "-t", write, "in")

    def shell(self, line):
        return self.run("sh", "-c", line)


def cases(folder):
    programs = Programs(folder)

    def case(is_damaged, form, languages, program, *words, was="utf-8", now=None, **options):
        """`form` is one of FORMS, or the name of a sample of source."""
        if form in FORMS:
            file, text = f"Text{FORMS[form].suffix}", FORMS[form].write(table(languages), **options)
        else:
            file, text, form = form, source(form, languages), None
        old = encoded(text, was)
        (folder / "in").write_bytes(old)
        (folder / "out").unlink(missing_ok=True)
        new = getattr(programs, program)(*words)
        assert new != old and (text_of(new, now) != text or not is_damaged), (program, words)
        name = " ".join([program, *words]).replace("\t", "tab") + f" on {languages} {form or file} in {was}"
        return Case(name, file, old, new, text if is_damaged else None, form, None if "utf" in was else was, now)

    def damaged(*words, **options):
        return case(True, *words, **options)

    def sound(*words, **options):
        return case(False, *words, **options)

    quotes = {"quoting": csv.QUOTE_ALL}
    yield damaged("csv", "ja ko", "calc", "utf-8", "cp1252", **quotes)
    yield damaged("csv", "fr pl ru", "calc", "utf-8", "cp1252", ";", now="cp1252")
    yield damaged("csv", "ja ko fr", "calc", "utf-8", "cp932", "\t", now="cp932", **quotes)
    yield damaged("csv", "de cs", "calc", "cp1252", "utf-8", **quotes)
    yield damaged("csv", "ru", "calc", "cp1251", "utf-8", ";")
    yield damaged("csv", "pl", "calc", "cp1250", "utf-8", **quotes)
    yield damaged("csv", "es sv", "calc", "cp850", "utf-8")
    yield damaged("csv", "ja", "calc", "utf-8", "utf-8", was="cp932", **quotes)
    yield sound("csv", "ja ko ar", "calc", "utf-8", "utf-8", ";", **quotes)
    yield sound("csv", "ru", "calc", "cp1251", "utf-8", was="cp1251", **quotes)

    yield damaged("Gate.java", "ko", "java", "text", "MS949", "UTF-8")
    yield damaged("Gate.java", "zh_CN", "java", "text", "GBK", "UTF-8")
    yield damaged("Gate.java", "zh_CN", "java", "text", "GBK", "GBK")
    yield damaged("Gate.java", "ja", "java", "text", "MS932", "UTF-8")
    yield damaged("Gate.java", "zh_TW", "java", "text", "UTF-8", "UTF-8", was="cp950")
    yield damaged("Gate.java", "tr", "java", "text", "UTF-8", "ISO-8859-1", now="latin-1")
    yield damaged("properties", "ja", "java", "properties", "ISO-8859-1")
    yield damaged("properties", "de", "java", "properties", "US-ASCII")
    yield damaged("properties", "ko", "java", "properties", "UTF-8", was="cp949")
    yield sound("properties", "el th", "java", "properties", "UTF-8")
    yield sound("Gate.java", "ko", "java", "text", "MS949", "UTF-8", was="cp949")

    yield damaged("resx", "uk", "mono", "windows-1252", "us-ascii")
    yield damaged("resx", "zh_CN", "mono", "us-ascii", "utf-8")
    yield damaged("xml", "hu vi", "mono", "windows-1252", "utf-8")
    yield sound("resx", "he", "mono", "utf-8", "us-ascii")
    yield sound("xml", "ja fr", "mono", "utf-8", "utf-8", escapes=True)

    to_csv = "ConvertFrom-Csv | Sort-Object id | ConvertTo-Csv |"
    to_json = "ConvertFrom-Json | ConvertTo-Json -Compress -EscapeHandling EscapeNonAscii |"
    yield damaged("Gate.cs", "ja", "powershell", "utf8", "ascii")
    yield damaged("Gate.cs", "pl", "powershell", "utf8", "1252", now="cp1252")
    yield damaged("Gate.cs", "cs", "powershell", "1252", "utf8BOM")
    yield damaged("Gate.cs", "zh_CN", "powershell", "936", "utf8")
    yield damaged("Gate.cs", "ko", "powershell", "949", "949")
    yield damaged("gate.py", "ja", "powershell", "932", "932")
    yield damaged("notes.md", "fr", "powershell", "437", "utf8")
    yield damaged("notes.md", "de", "powershell", "437", "1252", now="cp1252")
    yield damaged("notes.md", "vi", "powershell", "utf8", "1252", now="cp1252")
    yield damaged("menu.ini", "ru", "powershell", "1251", "unicode")
    yield damaged("int", "ko", "powershell", "unicode", "1252", was="utf-16")
    yield damaged("csv", "zh_TW tr", "powershell", "utf8", "ascii", to_csv)
    yield damaged("csv", "fr ja pl", "powershell", "utf8", "932", to_csv, now="cp932")
    yield damaged("nested json", "ru", "powershell", "1252", "ascii", to_json)
    yield sound("csv", "th vi", "powershell", "utf8", "utf8BOM", to_csv)
    yield sound("nested json", "ko pt_BR", "powershell", "utf8", "ascii", to_json)
    yield sound("Gate.cs", "ja", "powershell", "932", "utf8BOM", was="cp932")

    yield damaged("gate.cpp", "ru", "vim", "utf-8", "latin1", now="latin-1")
    yield damaged("gate.cpp", "ja", "vim", "utf-8", "utf-8", was="cp932")
    yield damaged("gate.lua", "de", "vim", "latin1", "utf-8")
    yield sound("gate.py", "zh_CN", "vim", "cp936", "utf-8", was="gbk")

    yield damaged("gate.cpp", "ja", "iconv", "iso-8859-15", "utf-8", was="euc_jp")
    yield damaged("gate.cpp", "ko", "iconv", "gbk", "utf-8", was="cp949")
    yield damaged("gate.lua", "cs", "iconv", "cp1252", "utf-8", was="cp1250")
    yield damaged("notes.md", "el", "iconv", "iso-8859-7", "utf-8")
    yield damaged("notes.md", "es", "iconv", "macintosh", "utf-8")
    yield damaged("gate.py", "ja", "iconv", "utf-8", "utf-8", was="cp932")
    yield damaged("menu.ini", "uk", "iconv", "utf-8", "ascii//TRANSLIT")
    yield damaged("menu.ini", "zh_CN", "iconv", "utf-8", "cp932//TRANSLIT", now="cp932")
    yield sound("gate.lua", "pl", "iconv", "cp1250", "utf-8", was="cp1250")
    yield sound("notes.md", "th", "iconv", "cp874", "utf-8", was="cp874")
    yield sound("menu.ini", "ja", "iconv", "utf-8", "cp932", now="cp932")

    yield damaged("po", "ru", "shell", "sed s/UTF-8/ISO-8859-1/ in | msgconv -t UTF-8 -w 40")
    yield damaged("po", "ja", "shell", "iconv -t ascii//TRANSLIT in | msgcat -s -w 30 -")
    yield sound("po", "zh_TW", "shell", "msgcat -s -w 30 in")
    yield damaged("flat json", "ko", "shell", "jq -S . in", was="cp949")
    yield damaged("json records", "de", "shell", "jq -ac . in", was="cp1252")
    yield damaged("nested json", "ar", "shell", "iconv -f latin1 in | jq -aS --tab .")
    yield sound("flat json", "ja he", "shell", "jq -acS . in")
    yield sound("json records", "uk", "shell", "jq --tab . in", escapes=True)
    yield damaged("xml", "sv", "shell", "iconv -f latin1 in | xmllint --noblanks -")
    yield sound("xml", "zh_CN cs", "shell", "xmllint --noblanks in")
