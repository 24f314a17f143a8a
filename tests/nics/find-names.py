#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""find-names.py SAMPLES KERNEL...: prints each line of input whose name no kernel has.

A line is "DRIVER<tab>NAME". As in an entry, '#' or '$' stands for a number, and '*'
or '%' for the port. The driver's source must spell the name, or have a format that
makes it out of strings that it does spell.
"""
import functools
import pathlib
import re
import sys

STRING = r'"((?:[^"\\\n]|\\.)*)"'
COMMENT_OR_STRING = re.compile(r"/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])'|" + STRING + r"(\s*#\s*\w)?", re.S)
STAT_MACRO = re.compile(r"\b[A-Z0-9_]*STAT[A-Z0-9_]*\(([\w\s,]*)\)")


def strings_in(text):
    for match in COMMENT_OR_STRING.finditer(text):
        if match[1] is not None:
            # "rx%d_" #field is a format too. What follows an '@' is a bus address.
            string = match[1].lstrip(" ").partition("@")[0] + ("%s" if match[2] else "")
            yield re.sub(r"%[dui]|(?<=-)0$", "#", re.sub(r"%\.\d+s", "%s", string))
    # Such macros make a string of a field's name.
    for arguments in STAT_MACRO.findall(text):
        yield from (argument.strip() for argument in arguments.split(","))


class Source:
    def __init__(self, path):
        files = [path] if path.is_file() else path.rglob("*.[ch]")
        self.strings = {string for file in files
                        for string in strings_in(file.read_text(errors="replace"))}
        self.formats = [string.split("%s") for string in self.strings
                        if "%s" in string and string.replace("%s", "")]
        # dev_driver_string() gives the folder's name.
        self.fillers = {"", "#", "*", path.stem}

    def fits(self, parts, text):
        if not text.startswith(parts[0]):
            return False
        rest = text[len(parts[0]):]
        if len(parts) == 1:
            return not rest
        return any(self.fits(parts[1:], rest[cut:]) and self.makes(rest[:cut])
                   for cut in range(len(rest) + 1))

    @functools.cache
    def makes(self, text):
        if text in self.strings or text in self.fillers:
            return True
        # A bus may put the device before an interrupt's name, as virtio does.
        if text.startswith("*-") and text[2:] in self.strings:
            return True
        # Only a queue's counter or interrupt is put together.
        return bool(re.search("[#*]", text)) and any(self.fits(parts, text) for parts in self.formats)


@functools.cache
def source(kernel, sample):
    path = pathlib.Path(kernel, re.search(r"^= source: (.*)", sample.read_text(), re.M)[1])
    return Source(path) if path.exists() else None


def main(samples, *kernels):
    for line in sys.stdin:
        driver, name = line.rstrip("\n").split("\t")
        name = name.translate(str.maketrans("$%", "#*"))
        sources = (source(kernel, pathlib.Path(samples, driver + ".txt")) for kernel in kernels)
        if not any(one and one.makes(name) for one in sources):
            print(line, end="")


main(*sys.argv[1:])
