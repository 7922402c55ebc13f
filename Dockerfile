FROM python:3.11-slim
WORKDIR /src
COPY requirements/run.txt .
RUN pip install --no-cache-dir -r run.txt
COPY . .
RUN pip install --no-cache-dir -c requirements/dev.txt '.[engines,oidc]' && useradd --create-home termloom
USER termloom
WORKDIR /home/termloom
# Where SQLite keeps the data when no other database is named.
RUN mkdir -m 700 termloom-data
VOLUME /home/termloom/termloom-data
ENV TERMLOOM_LOG_FORMAT=json TERMLOOM_LOG_LEVEL=info PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["termloom"]
CMD ["serve", "--host", "0.0.0.0"]
