# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim

# Stockfish plays the higher levels of Chess, and grades its moves.
RUN apt-get update && apt-get install -y --no-install-recommends stockfish && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY requirements.lock .
RUN pip install --no-cache-dir --no-deps -r requirements.lock
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home arena

USER arena
WORKDIR /home/arena
EXPOSE 8000
CMD ["arena", "serve", "--host", "0.0.0.0", "--port", "8000", "--tls-port", "0"]
