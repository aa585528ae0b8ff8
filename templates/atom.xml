<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ feed.url }}</id>
<title>{{ feed.title }}</title>
{%- if feed.subtitle %}
<subtitle>{{ feed.subtitle }}</subtitle>
{%- endif %}
<updated>{{ feed.updated }}</updated>
<author><name>{{ feed.author }}</name></author>
<link rel="self" href="{{ feed.url }}"/>
<link href="{{ feed.page }}"/>
{%- for entry in feed.entries %}
<entry>
<id>{{ entry.id }}</id>
<title>{{ entry.title }}</title>
<updated>{{ entry.updated }}</updated>
<link href="{{ entry.url }}"/>
<summary>{{ entry.summary }}</summary>
</entry>
{%- endfor %}
</feed>
